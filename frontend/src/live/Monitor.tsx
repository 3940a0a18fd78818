import { Group, Loader, Paper, Stack, Text, Title } from "@mantine/core";
import { EyeOff, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "@/ui/words";
import { Health, paceOf } from "./Health";
import classes from "./Live.module.css";
import { LiveStage } from "./LiveStage";
import { RollingTimeline } from "./RollingTimeline";
import type { LiveView } from "./shots";

interface Props {
  name: string;
  title?: ReactNode;
  view?: LiveView;
  /** Shown in place of the picture. */
  trouble?: string;
  /** Lies under the faces, where the view brings no picture. */
  backdrop?: ReactNode;
  /** Stands at the end of the last line. */
  aside?: ReactNode;
  children?: ReactNode;
}

/** One camera of the wall. */
export function Monitor({ name, title = name, view, trouble, backdrop, aside, children }: Props) {
  const scene = trouble ? null : view?.scene;
  const alerts = scene?.alerts ?? [];
  return (
    <Paper
      component="section"
      aria-label={name}
      withBorder
      className={classes.monitor}
      mod={{ alert: !!alerts.length }}
    >
      <Group justify="space-between" wrap="nowrap" px="sm" py={8}>
        <Title order={2} lineClamp={1}>
          {title}
        </Title>
        {view && <Health camera={view.camera} />}
      </Group>
      <div className={classes.screen}>
        {backdrop}
        {view && scene ? (
          <LiveStage view={view} name={name} />
        ) : trouble ? (
          <Text size="sm" p="md" ta="center">
            {trouble}
          </Text>
        ) : (
          <Loader size="sm" color="gray" />
        )}
      </div>
      <Stack gap={4} px="sm" py={8}>
        <RollingTimeline seconds={scene?.timeline ?? []} />
        <Group justify="space-between" gap={4} mih={18} fz="xs" c="dimmed">
          <span>{view && scene && `${count(scene.faces.length, "face")} · ${paceOf(view.camera)}`}</span>
          {aside}
        </Group>
        <div role="status" className={classes.alerts}>
          {alerts.map(({ sentence, tracks }) => (
            <Group key={tracks[0]} gap={6} wrap="nowrap">
              <TriangleAlert /> {sentence}
            </Group>
          ))}
          {!alerts.length && scene?.coverage && scene.coverage.level !== "good" && (
            <Group gap={6} wrap="nowrap" fz="xs" fw={400} c="dimmed" aria-live="off">
              <EyeOff style={{ flex: "none" }} /> {scene.coverage.sentence}
            </Group>
          )}
        </div>
        {children}
      </Stack>
    </Paper>
  );
}
