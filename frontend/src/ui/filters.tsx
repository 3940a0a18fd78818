/** Filters that live in the page's address. */
import { TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { Search } from "lucide-react";
import { useRef, useState } from "react";
import { useShortcuts } from "./shortcuts";
import { useAddress } from "./useAddress";

const DATES = { after: "From", before: "To" };

/** While 2026 is typed, the year is 0002, 0020 and 0202. */
const isUnfinished = (day: string) => day.startsWith("0");

export function SearchBox({ label }: { label: string }) {
  const [{ search = "" }, change] = useAddress();
  const input = useRef<HTMLInputElement>(null);
  // What is being typed, until the address has it.
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === search) setTyped(null);
  const commit = useDebouncedCallback((search: string) => change({ search }), 250);
  useShortcuts("Filters", [{ keys: ["/"], label: "Search", run: () => input.current?.select() }]);
  return (
    <TextInput
      ref={input}
      type="search"
      size="xs"
      flex="1 1 180px"
      aria-label={label}
      placeholder={label}
      maxLength={255}
      leftSection={<Search />}
      value={typed ?? search}
      onChange={({ target }) => {
        setTyped(target.value);
        commit(target.value);
      }}
    />
  );
}

function DayInput({ name, label, flex }: { name: string; label: string; flex?: string }) {
  const [{ [name]: day = "" }, change] = useAddress();
  // The address follows a moment later, and a field that is set back meanwhile forgets what was typed.
  const [typed, setTyped] = useState({ value: day, over: day });
  if (typed.over !== day) setTyped({ value: !day && isUnfinished(typed.value) ? typed.value : day, over: day });
  return (
    <TextInput
      type="date"
      size="xs"
      flex={flex}
      max="9999-12-31"
      aria-label={`${label} day`}
      leftSection={label}
      leftSectionWidth={label.length * 6 + 20}
      leftSectionProps={{ style: { fontSize: 12 } }}
      value={typed.value}
      onChange={({ target: { value } }) => {
        setTyped({ value, over: day });
        change({ [name]: isUnfinished(value) ? null : value });
      }}
    />
  );
}

export function DayInputs({ flex }: { flex?: string }) {
  return Object.entries(DATES).map(([name, label]) => <DayInput key={name} name={name} label={label} flex={flex} />);
}
