import { Group, Stack, Text, Title, UnstyledButton } from "@mantine/core";
import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRole } from "@/account/session";
import type { Reading } from "@/api/types";
import { Expression } from "@/faces/Expression";
import { CollectSpan } from "@/lab/examples/CollectSpan";
import { useReview } from "@/recording/review";
import { dayAndTime, moment } from "@/time/format";
import { Loaded } from "@/ui/states";
import { capitalised, percent, signed } from "@/ui/words";
import { AffectPath } from "./AffectPath";
import { Contributions } from "./Contributions";
import { Correction } from "./Correction";
import { FaceWithShapes } from "./FaceWithShapes";
import { type Fold, useFold } from "./folds";
import { useReading } from "./queries";
import { Route } from "./Route";
import { ShapeBands } from "./ShapeBands";

const PARTS_OVER_TIME: Record<string, string | undefined> = {
  "in motion": "corrects for expressions being fainter in video than in posed photos",
  "resting look": "corrects for how this person's face looks at rest",
  "last moments": "adds the last second, so that one odd frame does not decide",
};

function aboutContributions({ contributions, most_probable }: Reading): string {
  const overTime = contributions.filter(({ part, value }) => PARTS_OVER_TIME[part] && value);
  const meanings = overTime.map(({ part }) => ` “${capitalised(part)}” ${PARTS_OVER_TIME[part]}.`);
  return `They add up to the score for ${most_probable}.${meanings.join("")}`;
}

interface PartProps {
  title: string;
  about: string;
  children: ReactNode;
  heading?: ReactNode;
}

function Part({ title, about, children, heading = title }: PartProps) {
  return (
    <section aria-label={title}>
      <Title order={3}>{heading}</Title>
      {children && (
        <Text size="xs" c="dimmed" mb={4}>
          {about}
        </Text>
      )}
      {children}
    </section>
  );
}

function FoldedPart({ fold, children, ...part }: PartProps & { fold: Fold }) {
  const [open, toggle] = useFold(fold);
  const heading = (
    <UnstyledButton
      aria-expanded={open}
      onClick={toggle}
      style={{ font: "inherit", display: "flex", alignItems: "center", gap: 4 }}
    >
      {open ? <ChevronDown /> : <ChevronRight />} {part.title}
    </UnstyledButton>
  );
  return (
    <Part {...part} heading={heading}>
      {open && children}
    </Part>
  );
}

function Answer({ reading }: { reading: Reading }) {
  const { recording } = useReview();
  const { track, t, expression, correction, obstacle, probabilities, description } = reading;
  const hasRole = useRole();
  const likeliest = Object.entries(probabilities)
    .sort(([, a], [, b]) => b - a)
    .filter(([, probability]) => probability >= 0.01)
    .slice(0, 3);
  return (
    <Stack gap={4} align="start" miw={0}>
      <Text size="xs" c="dimmed">
        Face {track}
        {recording.kind !== "photo" && ` at ${moment(t, recording.started_at, true)}`}
      </Text>
      <Title order={2}>
        <Expression name={correction?.expression ?? expression} />
      </Title>
      <Text size="sm">
        {obstacle ? `This face is ${obstacle}, so Mien does not guess.` : `${capitalised(description)}.`}
      </Text>
      <Text size="xs" c="dimmed">
        {correction
          ? `Corrected by ${correction.by}, ${dayAndTime(correction.at)}. The model read ${expression}.`
          : !obstacle && likeliest.map(([name, probability]) => `${name}\u00a0${percent(probability)}`).join(" · ")}
      </Text>
      {hasRole("reviewer") && <Correction reading={reading} />}
      {hasRole("analyst") && recording.complete && <CollectSpan recording={recording} reading={reading} />}
    </Stack>
  );
}

/** Why a track's reading at the playhead came out as it did. */
export default function Explanation({ track }: { track: number }) {
  const [pointed, setPointed] = useState<number | null>(null);
  return (
    <Loaded query={useReading(track)}>
      {(reading) => (
        <Stack component="section" aria-label={`Face ${track}`} gap="md">
          <Group align="start" gap="sm" wrap="nowrap">
            <FaceWithShapes reading={reading} pointed={pointed} />
            <Answer reading={reading} />
          </Group>
          {!reading.obstacle && (
            <>
              <FoldedPart
                fold="shapes"
                title="Seven shapes"
                about="Each value is compared with the usual range for faces at rest."
              >
                <ShapeBands shapes={reading.shapes} onPoint={setPointed} />
              </FoldedPart>
              {reading.route && (
                <Part
                  title="Hyperplane"
                  about={`${reading.route.model} took this face down its tree. The score is its distance from the last line.`}
                >
                  <Route route={reading.route} />
                </Part>
              )}
              <Part title="Contributions" about={aboutContributions(reading)}>
                <Contributions reading={reading} />
              </Part>
              <FoldedPart
                fold="affect"
                title="Valence and arousal"
                about={`Now ${signed(reading.valence)} and ${signed(reading.arousal)}. The line is its path around this time.`}
              >
                <AffectPath reading={reading} />
              </FoldedPart>
            </>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
