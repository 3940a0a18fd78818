import { useMediaQuery } from "@mantine/hooks";

export const usePhone = () => useMediaQuery("(width < 48em)", false, { getInitialValueInEffect: false });
