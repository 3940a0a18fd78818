import { Group, NativeSelect } from "@mantine/core";
import type { ChangeEvent } from "react";
import { KINDS } from "@/flags/wording";
import { GroupFilter } from "@/sources/GroupFilter";
import { SourceFilter } from "@/sources/SourceFilter";
import { ClearFilters, SearchBox, SpanInputs, useFolding } from "@/ui/filters";
import { useAddress } from "@/ui/useAddress";

const CHOICES: Record<string, [label: string, options: Record<string, string>]> = {
  media: ["Footage", { "": "Clips and photos", video: "Clips", photo: "Photos", sequence: "Photo sequences" }],
  status: [
    "Status",
    {
      "": "Any status",
      queued: "Queued",
      running: "Analysing",
      done: "Done",
      failed: "Failed",
      cancelled: "Cancelled",
    },
  ],
  flagged: [
    "Alerts",
    {
      "": "With or without alerts",
      any: "With alerts",
      open: "With open alerts",
      confirmed: "With confirmed alerts",
      dismissed: "With dismissed alerts",
      clear: "No alerts",
      partly_read: "No alerts where read",
      unread: "No group could be read",
      none: "Without alerts, read or not",
    },
  ],
  kind: ["Kind of flag", { "": "Any kind of flag", ...KINDS }],
  on_hold: ["Hold", { "": "On hold or not", true: "On hold", false: "Not on hold" }],
};
export const FILTERS = ["search", "group", "source", ...Object.keys(CHOICES), "after", "before", "earlier_method"];

export function FilterBar() {
  const [address, change] = useAddress();
  const { narrow, shown, button } = useFolding();
  const bound = (name: string) => ({
    size: "xs",
    flex: narrow ? "1 1 45%" : undefined,
    value: address[name] ?? "",
    onChange: (event: ChangeEvent<HTMLSelectElement>) => change({ [name]: event.target.value }),
  });
  return (
    <Group gap={6} role="search">
      <SearchBox label="Search by name" />
      {button}
      {shown && (
        <Group gap={6} w={narrow ? "100%" : undefined}>
          <GroupFilter flex={bound("group").flex} />
          <SourceFilter flex={bound("source").flex} />
          {Object.entries(CHOICES).map(([name, [label, options]]) => (
            <NativeSelect
              key={name}
              aria-label={label}
              data={Object.entries(options).map(([value, label]) => ({ value, label }))}
              {...bound(name)}
            />
          ))}
          <SpanInputs />
        </Group>
      )}
      <ClearFilters names={FILTERS} />
    </Group>
  );
}
