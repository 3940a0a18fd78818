import { Group, Text } from "@mantine/core";
import { Link, Repeat, ScanSearch, StepBack, StepForward } from "lucide-react";
import { useVocabulary } from "@/faces/vocabulary";
import { useFlag } from "@/flags/queries";
import { useReview } from "@/recording/review";
import { elapsed, moment } from "@/time/format";
import { offerToCopy } from "@/ui/dialogs";
import { IconButton } from "@/ui/IconButton";
import { useShortcuts } from "@/ui/shortcuts";
import { useStorePart } from "@/ui/store";
import { neighbour, photoAt } from "./faces";
import { PlayButton, playShortcuts, SpeedMenu } from "./transport";
import { useSamples } from "./useSamples";

const JUMP_SECONDS = 5;
/** A loop starts early enough to show the faces before they change. */
const LEAD_IN = 2;

function Clock() {
  const { playhead, recording, length } = useReview();
  const { kind, started_at, photo_times } = recording;
  const now = useStorePart(playhead, ({ t }) => moment(t, started_at, kind === "video"));
  const progress = useStorePart(playhead, ({ t }) => {
    if (kind === "sequence")
      return `photo ${photo_times.indexOf(photoAt(photo_times, t)) + 1} of ${photo_times.length}`;
    return `${started_at ? `${elapsed(t)} ` : ""}/ ${elapsed(Math.round(length))}`;
  });
  return (
    <Group gap={6} ml={6} wrap="nowrap" fz="sm">
      <Text inherit fw={600} flex="none" role="timer" aria-label="Time">
        {now}
      </Text>
      <Text inherit c="dimmed" truncate visibleFrom={started_at && kind === "video" ? "xs" : undefined}>
        {progress}
      </Text>
    </Group>
  );
}

export function Controls() {
  const { recording, playhead, zoomed, setZoomed, link, flag: flagId } = useReview();
  const flag = useFlag(flagId);
  const samples = useSamples();
  const rate = useVocabulary().sample_rate;
  const looping = useStorePart(playhead, (state) => state.loop !== null);
  const isVideo = recording.kind === "video";
  const moves = recording.kind !== "photo";
  const unit = isVideo ? "sample" : "photo";

  function step(direction: number) {
    const { t } = playhead;
    playhead.pause();
    if (!isVideo) return playhead.seek(neighbour(recording.photo_times, t, direction) ?? t);
    const next = neighbour(samples.times, t, direction) ?? Infinity;
    playhead.seek(Math.abs(next - t) < samples.longestGap ? next : t + direction / rate);
  }

  const onArrow = (direction: number) => (event: KeyboardEvent) =>
    event.shiftKey ? playhead.seek(playhead.t + direction * JUMP_SECONDS) : step(direction);
  const toggleLoop = () =>
    playhead.setLoop(flag && !looping ? { start: Math.max(0, flag.start - LEAD_IN), end: flag.end + 0.5 } : null);
  const toggleZoom = () => setZoomed(!zoomed);
  const copyLink = () => offerToCopy("The link to this moment", link());

  useShortcuts("Player", [
    { keys: ["ArrowLeft"], label: `Previous ${unit}; with Shift, ${JUMP_SECONDS} s`, run: onArrow(-1), repeats: true },
    { keys: ["ArrowRight"], label: `Next ${unit}; with Shift, ${JUMP_SECONDS} s`, run: onArrow(1), repeats: true },
    ...(isVideo ? [...playShortcuts(playhead), { keys: ["l"], label: "Loop the flag", run: toggleLoop }] : []),
    { keys: ["z"], label: "Zoom to the group", run: toggleZoom },
    { keys: ["y"], label: "Copy a link to this moment", run: copyLink },
  ]);

  return (
    <Group gap={2} px={8} py={5} wrap="nowrap" role="group" aria-label="Player controls">
      {isVideo && <PlayButton playhead={playhead} />}
      {moves && (
        <>
          <IconButton icon={StepBack} label={`Previous ${unit}`} shortcut="←" onClick={() => step(-1)} />
          <IconButton icon={StepForward} label={`Next ${unit}`} shortcut="→" onClick={() => step(1)} />
          <Clock />
        </>
      )}
      <Group gap={2} ml="auto" wrap="nowrap">
        {isVideo && (
          <>
            <SpeedMenu playhead={playhead} />
            <IconButton
              icon={Repeat}
              label="Loop the flag"
              shortcut="L"
              disabled={!flag}
              pressed={looping}
              onClick={toggleLoop}
            />
          </>
        )}
        <IconButton
          icon={ScanSearch}
          label="Zoom to the group"
          shortcut="Z"
          disabled={!flag}
          pressed={zoomed}
          onClick={toggleZoom}
        />
        <IconButton icon={Link} label="Copy a link to this moment" shortcut="Y" onClick={copyLink} />
      </Group>
    </Group>
  );
}
