import { Group, NativeSelect } from "@mantine/core";
import { GroupFilter } from "@/sources/GroupFilter";
import { SourceFilter } from "@/sources/SourceFilter";
import { ClearFilters, SpanInputs, useFolding } from "@/ui/filters";
import { useAddress } from "@/ui/useAddress";

export const ORDERS = { serious: "Most serious first", latest: "Newest first" };
export type Order = keyof typeof ORDERS;

export function QueueFilters({ order }: { order: Order }) {
  const [, change] = useAddress();
  const { narrow, shown, button } = useFolding();
  return (
    <Group gap={6} role="search">
      <NativeSelect
        size="xs"
        flex={narrow ? 1 : undefined}
        aria-label="Order"
        data={Object.entries(ORDERS).map(([value, label]) => ({ value, label }))}
        value={order}
        onChange={({ target }) => change({ order: target.value })}
      />
      {button}
      {shown && (
        <Group gap={6} w={narrow ? "100%" : undefined}>
          <GroupFilter />
          <SourceFilter />
          <SpanInputs />
        </Group>
      )}
      <ClearFilters names={["group", "source", "after", "before"]} />
    </Group>
  );
}
