import { NativeSelect, NumberInput, SimpleGrid } from "@mantine/core";
import type { KeyboardEvent } from "react";
import type { SourceChanges, SourceEditor } from "@/sources/queries";
import { Panel } from "@/ui/Panel";
import { DATE_ORDERS } from "./dateOrders";

const TURNS = [
  { value: "0", label: "Not at all" },
  { value: "90", label: "Clockwise" },
  { value: "180", label: "Upside down" },
  { value: "270", label: "Anticlockwise" },
];
const WIDTHS = [
  { value: "1", label: "As it is" },
  { value: "2", label: "Twice as wide" },
  { value: "0.5", label: "Twice as tall" },
];

/** What a source's files do not say about themselves. */
export function RecorderSettings({ editor: { source, save }, editable }: { editor: SourceEditor; editable: boolean }) {
  function select(name: "date_order" | "turn" | "stretch", options: typeof TURNS, unset: string) {
    const value = String(source[name] ?? "");
    const other = value && !options.some((option) => option.value === value) ? [{ value, label: value }] : [];
    const parse = name === "date_order" ? String : Number;
    return {
      value,
      data: [{ value: "", label: unset }, ...options, ...other],
      disabled: !editable,
      onChange: ({ target }: { target: { value: string } }) =>
        save({ [name]: target.value ? parse(target.value) : null } as SourceChanges),
    };
  }

  function number(name: "clock_offset" | "frame_rate", unset: number | null) {
    return {
      defaultValue: source[name] ?? "",
      disabled: !editable,
      hideControls: true,
      onKeyDown: (event: KeyboardEvent<HTMLInputElement>) => event.key === "Enter" && event.currentTarget.blur(),
      onBlur({ target }: { target: { value: string } }) {
        const value = target.value ? Number(target.value) : unset;
        if (value !== source[name] && !Number.isNaN(value)) save({ [name]: value });
      },
    };
  }

  const byFaces = source.turn == null && source.stretch == null ? "Automatic" : "Not set";
  return (
    <Panel
      title="Its recorder's files"
      about="These settings apply to new files. A turn or width that you choose also applies to the live stream. For an existing recording, “Analyse again” applies the new turn, width and frame rate, but keeps its start time."
    >
      <SimpleGrid cols={{ base: 1, xs: 2, lg: 3 }} spacing="xs" verticalSpacing="xs">
        <NumberInput
          key={`offset ${source.clock_offset}`}
          label="Clock offset, in seconds"
          description="Enter 90 if its clock is 90 s slow."
          allowDecimal={false}
          {...number("clock_offset", 0)}
        />
        <NativeSelect
          label="Date order"
          description="For a date such as 03-04-2026."
          {...select("date_order", DATE_ORDERS, "Ask")}
        />
        <NumberInput
          key={`rate ${source.frame_rate}`}
          label="Frames a second"
          description="For raw streams with no frame rate."
          placeholder="From the name, or a guess"
          {...number("frame_rate", null)}
        />
        <NativeSelect label="Turn the picture" {...select("turn", TURNS, byFaces)} />
        <NativeSelect label="Picture's width" {...select("stretch", WIDTHS, byFaces)} />
      </SimpleGrid>
    </Panel>
  );
}
