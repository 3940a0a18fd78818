import { type BoxProps, NativeSelect } from "@mantine/core";
import { useAddress } from "@/ui/useAddress";
import { useGroups } from "./queries";

/** Narrows a page to one group of sources, through `group` in its address. With no groups, it shows nothing. */
export function GroupFilter({ flex }: Pick<BoxProps, "flex">) {
  const [{ group = "" }, change] = useAddress();
  // A bookmark may name a group that is gone, and must still be seen to filter.
  const groups = [...new Set([...useGroups(), group])].filter(Boolean);
  if (!groups.length) return null;
  return (
    <NativeSelect
      size="xs"
      maw={200}
      flex={flex}
      aria-label="Group of sources"
      data={[{ value: "", label: "All groups" }, ...groups]}
      value={group}
      onChange={(event) => change({ group: event.target.value, source: null })}
    />
  );
}
