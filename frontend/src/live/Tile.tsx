import { Loader, UnstyledButton } from "@mantine/core";
import { BellOff, EyeOff, TriangleAlert, WifiOff } from "lucide-react";
import { memo } from "react";
import { useSnoozes } from "@/alerts/snoozes";
import { Health } from "./Health";
import classes from "./Live.module.css";
import { LiveStage } from "./LiveStage";
import type { LiveView } from "./shots";

interface Props {
  id: number;
  name: string;
  view?: LiveView;
  trouble?: string;
  onOpen: (id: number) => void;
}

/** One camera of a crowded wall. Its view changes far less often than the wall's, hence `memo`. */
export const Tile = memo(function Tile({ id, name, view, trouble, onOpen }: Props) {
  const scene = trouble ? null : view?.scene;
  const alert = scene?.alerts[0];
  const unread = scene?.coverage && scene.coverage.level !== "good" ? scene.coverage.sentence : undefined;
  const snoozed = useSnoozes().data?.some(({ source }) => source === id);
  const words = trouble ?? alert?.sentence ?? unread;
  return (
    <UnstyledButton className={classes.tile} mod={{ alert: !!alert }} title={words} onClick={() => onOpen(id)}>
      {view && scene ? (
        <LiveStage view={view} name={name} />
      ) : trouble ? (
        view ? (
          <Health camera={view.camera} />
        ) : (
          <WifiOff />
        )
      ) : (
        <Loader size="xs" color="gray" />
      )}
      <span className={classes.caption}>
        {alert ? <TriangleAlert /> : unread && <EyeOff />}
        {snoozed && <BellOff role="img" aria-hidden={false} aria-label="Snoozed" />}
        <span>{name}</span>
      </span>
    </UnstyledButton>
  );
});
