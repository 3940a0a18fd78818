import { Button, Chip, Group, Paper, Stack } from "@mantine/core";
import { Images, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { MoreRows } from "@/ui/MoreRows";
import { total } from "@/ui/numbers";
import { Panel } from "@/ui/Panel";
import { Empty, Loaded } from "@/ui/states";
import { capitalised } from "@/ui/words";
import { isUnderWay, useCounts, useTasks } from "../queries";
import { TaskStatus } from "../TaskStatus";
import { AddExamples } from "./AddExamples";
import { Grid } from "./Grid";
import { refreshExamples, type Show, useDeleteExamples, useExamples } from "./queries";

const NEWS_LASTS = 10 * 60_000;

/** Imports and collections that are under way, and the last one if it is recent. */
function Arrivals() {
  const tasks = [...(useTasks("import").data ?? []), ...(useTasks("collection").data ?? [])].sort(
    (a, b) => b.id - a.id,
  );
  const [since] = useState(() => Date.now() - NEWS_LASTS);
  const ended = tasks
    .filter((task) => !isUnderWay(task))
    .map(({ id }) => id)
    .join();
  useEffect(refreshExamples, [ended]);
  return tasks
    .filter((task, index) => isUnderWay(task) || (!index && Date.parse(task.created_at) > since))
    .map((task) => <TaskStatus key={task.id} task={task} />);
}

function Faces({ counts: { labels, unlabelled, disputed } }: { counts: Schemas["ExampleCounts"] }) {
  const { expressions } = useVocabulary();
  const [show, setShow] = useState<Show>(unlabelled ? "unlabelled" : "all");
  const list = useExamples(show);
  const askToDelete = useDeleteExamples();
  const numbers: Record<string, number> = { all: total(labels) + unlabelled, unlabelled, disputed, ...labels };
  const offered = ["all", "unlabelled", "disputed", ...expressions].filter((name) => numbers[name] || name === show);
  const deleteAll = (
    <Button
      size="compact-xs"
      variant="default"
      disabled={!numbers[show]}
      onClick={() => askToDelete({ ids: null, show })}
    >
      Delete {show === "all" ? "all" : `all ${show}`}
    </Button>
  );
  return (
    <Panel
      title="Faces"
      about="The default model's guess is under each face, and the least certain come first. “Disputed” means that the label differs from the guess."
      actions={deleteAll}
    >
      <Group gap={4} role="radiogroup" aria-label="Show">
        <Chip.Group value={show} onChange={(name) => setShow(name as Show)}>
          {offered.map((name) => (
            <Chip key={name} value={name} name="show" size="xs">
              {capitalised(name)} {(numbers[name] ?? 0).toLocaleString()}
            </Chip>
          ))}
        </Chip.Group>
      </Group>
      <Loaded query={list}>
        {(examples) =>
          examples.length ? <Grid key={show} examples={examples} /> : <Empty icon={SearchX} title="None of this kind" />
        }
      </Loaded>
      <MoreRows list={list} />
    </Panel>
  );
}

export default function ExamplesTab() {
  return (
    <Stack gap="sm">
      <AddExamples />
      <Arrivals />
      <Loaded query={useCounts()}>
        {(counts) =>
          total(counts.labels) + counts.unlabelled ? (
            <Faces counts={counts} />
          ) : (
            <Paper withBorder>
              <Empty icon={Images} title="No examples yet">
                Import photos or cut-out faces in one subfolder for each expression, such as joy and fear, or collect
                faces from your own recordings and label them here.
              </Empty>
            </Paper>
          )
        }
      </Loaded>
    </Stack>
  );
}
