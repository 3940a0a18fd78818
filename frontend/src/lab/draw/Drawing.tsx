import { Button, Group, Loader, Paper, Stack, Text } from "@mantine/core";
import { Eraser, PenLine, Undo2, WandSparkles } from "lucide-react";
import { useState } from "react";
import { api, byId, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { IconButton } from "@/ui/IconButton";
import { Panel } from "@/ui/Panel";
import { useShortcuts } from "@/ui/shortcuts";
import { Empty } from "@/ui/states";
import { count } from "@/ui/words";
import { Accuracy } from "../Accuracy";
import { Confusion } from "../Confusion";
import { Hyperplanes } from "../Hyperplanes";
import classes from "../Lab.module.css";
import { SaveButton } from "../SaveButton";
import { useScope } from "../scope";
import { Tree } from "../Tree";
import { Board } from "./Board";
import { Mistakes } from "./Mistakes";
import { useDrawing } from "./useDrawing";

const HOW =
  "Drag to draw a line, or click corner by corner for a chain. Drag an end to move it, or the middle to bend it.";

function faithfulness(stress: number): string {
  if (stress > 0.2) return "distances are distorted, so check each line's agreement";
  return stress > 0.1 ? "distances are kept fairly well" : "distances are kept well";
}

/** A map with its lines, and all that follows from them. */
export function Drawing({ map }: { map: Schemas["Map"] }) {
  const source = useScope();
  const sketch = useDrawing(map);
  const { lines, drawing, busy, error, notice } = sketch;
  const [wanted, choose] = useState(Infinity);
  const [pointed, point] = useState<number | null>(null);
  const chosen = Math.min(wanted, lines.length - 1);
  const detailed = Math.min(chosen, (drawing?.tree.filter(({ split }) => split).length ?? 0) - 1);

  function suggest() {
    sketch.suggest();
    choose(Infinity);
  }

  const save = (name: string) =>
    dataOf(api.POST("/api/v1/lab/maps/{id}/model/", { ...byId(map.id), body: { name, lines, source } }));

  useShortcuts("Drawing", [
    { keys: ["s"], label: "Suggest a line", run: suggest },
    { keys: ["z"], label: "Undo", run: sketch.undo },
  ]);

  const tools = (
    <>
      {busy && <Loader size="xs" color="gray" role="status" aria-label="Loading" />}
      <IconButton icon={Undo2} label="Undo" shortcut="Z" disabled={!sketch.canUndo} onClick={sketch.undo} />
      <IconButton icon={Eraser} label="Remove all lines" disabled={!lines.length} onClick={sketch.clear} />
      <Button size="xs" px={8} variant="default" leftSection={<WandSparkles />} disabled={busy} onClick={suggest}>
        Suggest a line
      </Button>
      <SaveButton px={8} suggestedName="Drawn" save={save} disabled={!drawing || busy} />
    </>
  );
  return (
    <div className={classes.columns}>
      <Panel title="Map" actions={tools} className={classes.stays}>
        <Text
          size="xs"
          mb={6}
          role={error ? "alert" : undefined}
          c={error ? "var(--mien-alert)" : "dimmed"}
          fw={error ? 600 : undefined}
        >
          {error?.message ?? HOW}
        </Text>
        {notice && (
          <Text size="xs" mb={6} fw={600} role="status">
            {notice}
          </Text>
        )}
        <Board map={map} sketch={sketch} chosen={chosen} onChoose={choose} pointed={pointed} onPoint={point} />
        <Group gap="2px 12px" mt={6} fz="xs">
          {map.labels.map((label) => (
            <Expression key={label} name={label} />
          ))}
          <Text size="xs" c="dimmed">
            {count(map.place.length, "point")}; hollow ones are held out for testing. Stress {map.stress.toFixed(2)}:{" "}
            {faithfulness(map.stress)}.
          </Text>
        </Group>
      </Panel>
      {drawing ? (
        <Stack gap="sm">
          <Panel title={`On ${count(drawing.quality.faces, "held-out example")}`}>
            <Accuracy quality={drawing.quality} baseline={map.baseline} />
            <Confusion confusion={drawing.quality.confusion} />
          </Panel>
          <Panel title={`Hyperplane of line ${detailed + 1}`}>
            <Hyperplanes key={detailed} tree={drawing.tree} line={detailed} />
          </Panel>
          <Panel title="Decision tree">
            <Tree tree={drawing.tree} line={detailed} onLine={choose} />
          </Panel>
          <Mistakes map={map} wrong={drawing.wrong} onPoint={point} />
        </Stack>
      ) : (
        <Paper withBorder>
          <Empty icon={PenLine} title="Draw a line between two colours">
            Faces that are alike lie close together. Your line becomes a hyperplane over {map.features.join(", ")}, and
            each further line grows it into a decision tree.
          </Empty>
        </Paper>
      )}
    </div>
  );
}
