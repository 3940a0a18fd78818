import { Group, Stack, Text, Title } from "@mantine/core";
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
import { useReading } from "./queries";
import { Route } from "./Route";
import { ShapeBands } from "./ShapeBands";

const PARTS_OVER_TIME: Record<string, string | undefined> = {
  "in motion": "allows for people in a video showing less than those who pose for a photo",
  "resting look": "allows for how this person's face looks at rest",
  "last moments": "is what the last second adds, so that one odd frame does not decide",
};

function aboutContributions({ contributions, most_probable }: Reading): string {
  const overTime = contributions.filter(({ part, value }) => PARTS_OVER_TIME[part] && value);
  const meanings = overTime.map(({ part }) => ` “${capitalised(part)}” ${PARTS_OVER_TIME[part]}.`);
  return `They add up to the score for ${most_probable}.${meanings.join("")}`;
}

function Part({ title, about, children }: { title: string; about: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <Title order={3}>{title}</Title>
      <Text size="xs" c="dimmed" mb={4}>
        {about}
      </Text>
      {children}
    </section>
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
              <Part title="Seven shapes" about="Each value against the band of resting faces.">
                <ShapeBands shapes={reading.shapes} onPoint={setPointed} />
              </Part>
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
              <Part
                title="Valence and arousal"
                about={`Now ${signed(reading.valence)} and ${signed(reading.arousal)}. The line is its path around this time.`}
              >
                <AffectPath reading={reading} />
              </Part>
            </>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
