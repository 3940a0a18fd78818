import { Anchor, Button, Group, List, NumberInput, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { Bar, BarChart, XAxis, YAxis } from "recharts";
import { api, byId, dataOf } from "@/api/client";
import type { Recording, Schemas } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { useVocabulary } from "@/faces/vocabulary";
import { elapsed } from "@/time/format";
import { LINE, TEXT } from "@/ui/chart";
import { sum } from "@/ui/numbers";
import { Panel } from "@/ui/Panel";
import { Loaded } from "@/ui/states";
import { count, percent } from "@/ui/words";
import classes from "../Lab.module.css";
import { isUnderWay, useStart, useTask } from "../queries";
import { RecordingSelect } from "../RecordingSelect";
import { TaskStatus } from "../TaskStatus";

const LONGEST_SECONDS = 600;

function Side({ trial, side, heading }: { trial: Schemas["Trial"]; side: Schemas["TrialSide"]; heading: string }) {
  const { colourOf } = useVocabulary();
  const { name, mix, alerts } = side;
  const readings = sum(mix.flatMap(({ counts }) => counts));
  const buckets = mix[0]?.counts.map((_, bucket) => ({ bucket, time: elapsed(trial.start + bucket * trial.step) }));
  return (
    <Stack component="section" aria-label={heading} gap={4}>
      <Title order={3}>
        {heading}: {name}
      </Title>
      <BarChart
        responsive
        width="100%"
        height={110}
        data={buckets}
        barCategoryGap={0.5}
        margin={{}}
        accessibilityLayer={false}
      >
        <XAxis dataKey="time" tick={TEXT} stroke={LINE} height={20} minTickGap={30} />
        <YAxis hide domain={[0, "dataMax"]} />
        {mix.map(({ label, counts }) => (
          <Bar
            key={label}
            dataKey={({ bucket }) => counts[bucket]}
            stackId="faces"
            fill={colourOf(label)}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
      <Group gap="2px 12px" fz="xs">
        {mix.map(({ label, counts }) => (
          <span key={label}>
            <Expression name={label} /> {percent(sum(counts) / readings)}
          </span>
        ))}
      </Group>
      <Text size="sm" fw={600}>
        {count(alerts.length, "alert")}
      </Text>
      <List size="xs" listStyleType="none" p={0}>
        {alerts.map(({ start, sentence }, index) => (
          <List.Item key={index}>
            <Anchor component={Link} to={`/recordings/${trial.recording}?t=${start}`} inherit underline="always">
              {elapsed(start)}
            </Anchor>{" "}
            {sentence}
          </List.Item>
        ))}
      </List>
    </Stack>
  );
}

function Outcome({ id }: { id: number }) {
  const trial = useQuery({
    queryKey: ["lab", "trial", id],
    queryFn: () => dataOf(api.GET("/api/v1/lab/trials/{id}/", byId(id))),
  });
  return (
    <Loaded query={trial}>
      {(trial) => (
        <div className={classes.halves}>
          <Side trial={trial} side={trial.present} heading="Now" />
          <Side trial={trial} side={trial.tried} heading="Tried" />
        </div>
      )}
    </Loaded>
  );
}

export function Trial({ model }: { model: number }) {
  const [recording, setRecording] = useState<Recording>();
  const [minute, setMinute] = useState<number | string>(0);
  const isLong = !!recording && recording.duration > LONGEST_SECONDS;
  const start = useStart((recording: number) =>
    dataOf(api.POST("/api/v1/lab/trials/", { body: { model, recording, start: isLong ? 60 * Number(minute) : 0 } })),
  );
  const task = useTask(start.data?.id).data;
  return (
    <Panel
      title="Try it on a recording"
      about="Compare up to ten minutes with the current result. The recording's results do not change."
    >
      <Stack gap="sm">
        <Group gap={6} align="end">
          <RecordingSelect value={recording} onChange={setRecording} />
          {isLong && (
            <NumberInput label="From minute" w={110} min={0} allowDecimal={false} value={minute} onChange={setMinute} />
          )}
          <Button
            variant="default"
            disabled={!recording || isUnderWay(task)}
            loading={start.isPending}
            onClick={() => recording && start.mutate(recording.id)}
          >
            Try it
          </Button>
        </Group>
        {task && (task.status === "done" ? <Outcome id={task.id} /> : <TaskStatus task={task} />)}
      </Stack>
    </Panel>
  );
}
