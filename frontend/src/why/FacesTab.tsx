import { Button, Group, Stack, Text, VisuallyHidden } from "@mantine/core";
import { ScanFace } from "lucide-react";
import { lazy, Suspense } from "react";
import { Expression } from "@/faces/Expression";
import { facesAt, sampleAt } from "@/player/faces";
import { shownTime, useSamples } from "@/player/useSamples";
import { useReview } from "@/recording/review";
import { Empty, Loading } from "@/ui/states";
import { useStorePart } from "@/ui/store";
import { count } from "@/ui/words";

// It brings the chart library, which the page does not need to open.
const Explanation = lazy(() => import("./Explanation"));

function FacesInView() {
  const { recording, playhead, track: selected, showFace } = useReview();
  const samples = useSamples();
  const t = useStorePart(playhead, (state) => sampleAt(samples, shownTime(recording, state)));
  const faces = facesAt(samples, t).toSorted((a, b) => a.track - b.track);
  if (!faces.length && selected === null) {
    return (
      <Empty icon={ScanFace} title="No faces in view">
        Mien found no face in this picture.
      </Empty>
    );
  }
  return (
    <section aria-label="Faces in view">
      <Text size="xs" c="dimmed" mb={6}>
        {count(faces.length, "face")} in view. Choose one, here or in the picture, to see why it got its label.
      </Text>
      <Group gap={4}>
        {faces.map(({ track, expression }) => (
          <Button
            key={track}
            size="compact-sm"
            fz="xs"
            fw={400}
            variant={track === selected ? "outline" : "default"}
            aria-pressed={track === selected}
            leftSection={<b aria-hidden>{track}</b>}
            onClick={() => showFace(track)}
          >
            <VisuallyHidden>Face {track}: </VisuallyHidden>
            <Expression name={expression} />
          </Button>
        ))}
      </Group>
    </section>
  );
}

export function FacesTab() {
  const { track } = useReview();
  return (
    <Stack p="sm" gap="md">
      {track !== null && (
        <Suspense fallback={<Loading />}>
          <Explanation track={track} />
        </Suspense>
      )}
      <FacesInView />
    </Stack>
  );
}
