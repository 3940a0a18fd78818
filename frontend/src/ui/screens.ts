import { useMediaQuery } from "@mantine/hooks";

const useNarrowerThan = (width: string) =>
  useMediaQuery(`(width < ${width})`, false, { getInitialValueInEffect: false });

export const usePhone = () => useNarrowerThan("48em");

/** A phone or an upright tablet, where a page's parts lie one below the other. */
export const useOneColumn = () => useNarrowerThan("62em");
