import { Button, Paper, Stack } from "@mantine/core";
import { ChartNoAxesColumn, RefreshCw } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/types";
import { total } from "@/ui/numbers";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded, Loading } from "@/ui/states";
import { count } from "@/ui/words";
import classes from "../Lab.module.css";
import { TaskStatus } from "../TaskStatus";
import { Anova } from "./Anova";
import { EntryDetails } from "./EntryDetails";
import { Picker } from "./Picker";
import { Plane } from "./Plane";
import { type Comparing, useComparison } from "./queries";
import { Standings } from "./Standings";

function Results({ comparison, comparing }: { comparison: Schemas["Comparison"]; comparing: Comparing }) {
  const { entries, learned, tested, outdated, screens } = comparison;
  const { run, busy } = comparing;
  // A choice lasts until the list changes, and then the newest entry is shown.
  const [choice, setChoice] = useState<{ model: number | null; among: number }>();
  const chosen =
    entries.find(({ model }) => model === choice?.model && choice.among === entries.length) ??
    entries[entries.length - 1];
  const { plane, recipe } = chosen;
  const again = outdated && (
    <Button size="xs" leftSection={<RefreshCw />} disabled={busy} onClick={() => run({})}>
      The examples have changed: run again
    </Button>
  );
  return (
    <>
      <Panel
        title={`On the same ${count(total(tested), "held-out face")}`}
        about={`The methods were trained on the other ${total(learned).toLocaleString()}. No track is used for both training and testing. Choose a row to compare it with the default model.`}
        actions={again}
      >
        <Standings
          entries={entries}
          chosen={chosen}
          onChoose={({ model }) => setChoice({ model, among: entries.length })}
          comparing={comparing}
        />
      </Panel>
      <div className={classes.halves}>
        {chosen !== entries[0] && <EntryDetails entry={chosen} />}
        <EntryDetails entry={entries[0]} />
      </div>
      {plane && (
        <Plane
          plane={plane}
          onPlace={
            recipe ? (placed) => busy || run({ methods: [{ ...recipe, added: [...recipe.added, placed] }] }) : undefined
          }
        />
      )}
      <Anova screens={screens} />
    </>
  );
}

export default function CompareTab() {
  const comparing = useComparison();
  const { tasks, task, comparison } = comparing;
  return (
    <Stack gap="sm">
      <Picker comparing={comparing} />
      {task && (task.status !== "done" || task.notes.length > 0) && <TaskStatus task={task} />}
      <Loaded query={tasks}>
        {() => {
          if (comparison) return <Results comparison={comparison} comparing={comparing} />;
          if (task?.status === "done") return <Loading />;
          return (
            <Paper withBorder>
              <Empty icon={ChartNoAxesColumn} title="Nothing compared yet">
                Train a method on your labelled examples, and compare it with the default model on faces that it was not
                trained on. Start by refitting the default model.
              </Empty>
            </Paper>
          );
        }}
      </Loaded>
    </Stack>
  );
}
