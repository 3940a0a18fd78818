/** Filters that live in the page's address. */
import { Button, Group, TextInput } from "@mantine/core";
import { useDebouncedCallback, useDisclosure } from "@mantine/hooks";
import { ListFilter, Search } from "lucide-react";
import { useRef, useState } from "react";
import { inputValue, today } from "@/time/format";
import { IconButton } from "./IconButton";
import { useShortcuts } from "./shortcuts";
import { useAddress } from "./useAddress";
import { usePhone } from "./screens";

const ENDS = ["From", "To"];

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

interface BoundProps {
  name: string;
  /** The other end, whose day is meant when only a time is typed. */
  other: string;
  label: string;
  withTime: boolean;
}

/** One end of a span, on the site's clock. "To" takes in the whole of its day, or of its minute. */
function BoundInput({ name, other, label, withTime }: BoundProps) {
  const [{ [name]: bound = "", [other]: otherEnd = "" }, change] = useAddress();
  const [day, time = ""] = inputValue(bound).split("T");
  const given = { day, time: time.slice(0, 5), over: bound };
  // The address follows a moment later, and a field that is set back meanwhile forgets what was typed.
  const [typed, setTyped] = useState(given);
  if (typed.over !== bound) setTyped(!bound && isUnfinished(typed.day) ? { ...typed, over: bound } : given);

  function type(day: string, time: string) {
    setTyped({ day, time, over: bound });
    const clock = time && `T${time}${label === "To" ? ":59" : ""}`;
    change({ [name]: day && !isUnfinished(day) ? day + clock : null });
  }
  return (
    <Group gap={2} wrap="nowrap">
      <TextInput
        type="date"
        size="xs"
        max="9999-12-31"
        aria-label={`${label} day`}
        leftSection={label}
        leftSectionWidth={label.length * 6 + 20}
        leftSectionProps={{ style: { fontSize: 12 } }}
        value={typed.day}
        onChange={({ target }) => type(target.value, typed.time)}
      />
      {withTime && (
        <TextInput
          type="time"
          size="xs"
          aria-label={`${label} time`}
          value={typed.time}
          onChange={({ target }) => type(typed.day || inputValue(otherEnd).slice(0, 10) || today(), target.value)}
        />
      )}
    </Group>
  );
}

export function SpanInputs({ names = ["after", "before"], withTime = true }) {
  return names.map((name, end) => (
    <BoundInput key={name} name={name} other={names[1 - end]} label={ENDS[end]} withTime={withTime} />
  ));
}

export function ClearFilters({ names }: { names: string[] }) {
  const [address, change] = useAddress();
  return (
    names.some((name) => address[name]) && (
      <Button size="xs" variant="default" onClick={() => change(Object.fromEntries(names.map((name) => [name, null])))}>
        Clear filters
      </Button>
    )
  );
}

/** On a phone, filters are shown only once `button` has been pressed. */
export function useFolding() {
  const narrow = usePhone();
  const [unfolded, { toggle }] = useDisclosure();
  const button = narrow && (
    <IconButton icon={ListFilter} label="Filters" variant="default" size={30} pressed={unfolded} onClick={toggle} />
  );
  return { narrow, shown: !narrow || unfolded, button };
}
