import { Button, Group, Text } from "@mantine/core";
import { clamp } from "@mantine/hooks";
import { Check, Eraser, Trash2, Undo2 } from "lucide-react";
import { memo, useCallback, useState } from "react";
import { Expression } from "@/faces/Expression";
import { IconButton } from "@/ui/IconButton";
import { useShortcuts } from "@/ui/shortcuts";
import { percent } from "@/ui/words";
import { ExampleFace } from "../ExampleFace";
import classes from "./Grid.module.css";
import { type Example, useDeleteExamples, useLabel } from "./queries";

const KEYS = { neutral: "n", joy: "j", surprise: "u", sadness: "s", anger: "a", disgust: "d", fear: "f" };

/** Where a face is once the list has changed. If it has gone, the next one that is left stands in for it. */
function newIndex(index: number, before: Example[], now: Example[]): number {
  const places = new Map(now.map(({ id }, place) => [id, place]));
  const moved = before.map(({ id }) => places.get(id));
  const isLeft = (place?: number) => place !== undefined;
  return moved.slice(index).find(isLeft) ?? (moved.findLast(isLeft) ?? -1) + 1;
}

interface CellProps {
  example: Example;
  index: number;
  selected: boolean;
  onPick: (index: number, extend: boolean) => void;
}

const Cell = memo(function Cell({ example, index, selected, onPick }: CellProps) {
  const { id, label, guess, certainty, name, track, t } = example;
  return (
    <div
      id={`example-${id}`}
      role="option"
      aria-selected={selected}
      title={name || `Face ${track} at ${t?.toFixed(1)} s`}
      className={classes.cell}
      onClick={(event) => onPick(index, event.shiftKey)}
    >
      <ExampleFace id={id} alt="" mb={2} />
      <b>{label ? <Expression name={label} /> : "no label"}</b>
      <Text fz={11} c="dimmed" truncate>
        {guess}? {percent(certainty)}
      </Text>
    </div>
  );
});

/** Faces to label. A key labels those that are selected, and moves on to the next. */
export function Grid({ examples }: { examples: Example[] }) {
  const [grid, setGrid] = useState<HTMLDivElement | null>(null);
  const [range, setRange] = useState({ anchor: 0, cursor: 0 });
  const [shown, setShown] = useState(examples);
  if (shown !== examples) {
    setShown(examples);
    setRange({ anchor: newIndex(range.anchor, shown, examples), cursor: newIndex(range.cursor, shown, examples) });
  }
  const [undoable, setUndoable] = useState<Example[][]>([]);
  const store = useLabel();
  const askToDelete = useDeleteExamples();
  const [anchor, cursor] = [range.anchor, range.cursor].map((index) => Math.min(index, examples.length - 1));
  const [first, last] = [Math.min(anchor, cursor), Math.max(anchor, cursor)];
  const selected = examples.slice(first, last + 1);

  const pick = useCallback(
    (index: number, extend = false) => {
      const cells = grid?.children;
      const cursor = clamp(index, 0, (cells?.length ?? 1) - 1);
      setRange(({ anchor }) => ({ anchor: extend ? anchor : cursor, cursor }));
      cells?.[cursor].scrollIntoView({ block: "nearest" });
      grid?.focus({ preventScroll: true });
    },
    [grid],
  );

  function label(labelOf: (example: Example) => string | null) {
    setUndoable([...undoable, selected]);
    store(selected.map((example) => ({ ...example, label: labelOf(example) })));
    pick(last + 1);
  }

  function undo() {
    const before = undoable.at(-1);
    if (!before) return;
    setUndoable(undoable.slice(0, -1));
    store(before);
    pick(examples.findIndex(({ id }) => id === before[0].id));
  }

  function move({ key, shiftKey }: KeyboardEvent) {
    const columns = grid ? getComputedStyle(grid).gridTemplateColumns.split(" ").length : 1;
    pick(cursor + ({ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[key] ?? 0), shiftKey);
  }

  const accept = () => label(({ guess }) => guess);
  const unlabel = () => label(() => null);
  const remove = () => askToDelete({ ids: selected.map(({ id }) => id) });

  useShortcuts("Labelling", [
    ...Object.entries(KEYS).map(([name, key]) => ({
      keys: [key],
      label: `Label as ${name}`,
      run: () => label(() => name),
    })),
    { keys: ["Enter"], label: "Accept the model's guess", run: accept },
    { keys: ["x"], label: "Remove the label", run: unlabel },
    {
      keys: ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
      label: "Move; with Shift, select",
      run: move,
      repeats: true,
    },
    { keys: ["z"], label: "Undo", run: undo },
    { keys: ["Delete"], label: "Delete", run: remove },
  ]);

  return (
    <>
      <Group gap={4} className={classes.tools} role="toolbar" aria-label="Label the selected faces">
        {Object.entries(KEYS).map(([name, key]) => (
          <Button key={name} size="compact-sm" fz="xs" variant="default" onClick={() => label(() => name)}>
            <Expression name={name} />
            <span className="key-hint" aria-hidden style={{ marginLeft: 6 }}>
              {key.toUpperCase()}
            </span>
          </Button>
        ))}
        <IconButton icon={Check} label="Accept the model's guess" shortcut="Enter" onClick={accept} />
        <IconButton icon={Eraser} label="Remove the label" shortcut="X" onClick={unlabel} />
        <IconButton icon={Undo2} label="Undo" shortcut="Z" disabled={!undoable.length} onClick={undo} />
        <IconButton icon={Trash2} label="Delete the selected" shortcut="Delete" onClick={remove} />
      </Group>
      <div
        ref={setGrid}
        role="listbox"
        aria-label="Examples"
        aria-multiselectable
        aria-activedescendant={`example-${examples[cursor].id}`}
        tabIndex={0}
        className={classes.grid}
      >
        {examples.map((example, index) => (
          <Cell
            key={example.id}
            example={example}
            index={index}
            selected={first <= index && index <= last}
            onPick={pick}
          />
        ))}
      </div>
    </>
  );
}
