import { Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import type { Recording } from "@/api/types";
import { useRecordings } from "@/library/queries";
import { useScope } from "./scope";

/** Picks one of the scope's analysed recordings. */
export function RecordingSelect({ value, onChange }: { value?: Recording; onChange: (chosen?: Recording) => void }) {
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed === value?.name ? "" : typed, 200);
  const found = useRecordings({ source: useScope(), status: "done", search: search || undefined });
  const recordings = [...(value ? [value] : []), ...(found.data ?? []).filter(({ id }) => id !== value?.id)];
  return (
    <Select
      label="Recording"
      description="Only the recordings of the source chosen at the top of the page are listed."
      placeholder="Choose or search"
      searchable
      allowDeselect={false}
      nothingFoundMessage={found.data && "No analysed recording"}
      filter={({ options }) => options}
      data={recordings.map(({ id, name }) => ({ value: String(id), label: name }))}
      value={value ? String(value.id) : null}
      onSearchChange={setTyped}
      onChange={(chosen) => onChange(recordings.find(({ id }) => String(id) === chosen))}
    />
  );
}
