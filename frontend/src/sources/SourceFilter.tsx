import { type BoxProps, NativeSelect } from "@mantine/core";
import { useAddress } from "@/ui/useAddress";
import { sourceOptions, useSources } from "./queries";

/** Narrows a page to one source, through `source` in its address. */
export function SourceFilter({ flex }: Pick<BoxProps, "flex">) {
  const [{ source = "", group }, change] = useAddress();
  const sources = useSources().data?.filter((one) => !group || one.group === group || String(one.id) === source);
  const options = [{ value: "", label: "All sources" }, ...sourceOptions(sources ?? [])];
  return (
    <NativeSelect
      size="xs"
      maw={200}
      flex={flex}
      aria-label="Source"
      data={options}
      value={source}
      onChange={(event) => change({ source: event.target.value })}
    />
  );
}
