import { Anchor, Group, Text, Title, UnstyledButton } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { Flag, Schemas } from "@/api/types";
import { useVocabulary } from "@/faces/vocabulary";
import { capitalised } from "@/ui/words";
import classes from "./FlagEvidence.module.css";
import { FlagPicture, MOMENTS } from "./FlagPicture";

const figure = (value: number) => (Number.isInteger(value) && value > 1 ? String(value) : value.toFixed(2));

/** A member's measure, from a ring for before to a dot for after, across the threshold's line. */
function Crossing({ member, threshold, most }: { member: Schemas["Member"]; threshold: number; most: number }) {
  const colour = useVocabulary().colourOf(member.after_expression);
  const [before, after, limit] = [member.before, member.after, threshold].map((value) => `${3 + (94 * value) / most}%`);
  return (
    <svg width="100%" height={16} display="block" aria-hidden>
      <line x1="0" x2="100%" y1={8} y2={8} stroke="var(--mantine-color-default-border)" strokeWidth={2} />
      <line x1={before} x2={after} y1={8} y2={8} stroke={colour} strokeWidth={3} />
      <line x1={limit} x2={limit} y1={1} y2={15} stroke="currentColor" strokeWidth={1.5} />
      <circle
        cx={before}
        cy={8}
        r={3.5}
        fill="var(--mantine-color-body)"
        stroke="var(--mantine-color-dimmed)"
        strokeWidth={1.5}
      />
      <circle cx={after} cy={8} r={4.5} fill={colour} />
    </svg>
  );
}

interface Props {
  flag: Flag;
  onFace: (track: number, t: number) => void;
}

/** Each member before and after, and on request the threshold that was crossed. */
export function FlagEvidence({ flag, onFace }: Props) {
  const { measure, threshold, members } = flag.evidence;
  const [numbers, { toggle }] = useDisclosure();
  // A shift is judged by how far each face rose from its own past, the other kinds by the value itself.
  const shifts = flag.kind === "group_shift" || flag.kind === "sudden_shift";
  const limitOf = (member: Schemas["Member"]) => threshold + (shifts ? member.before : 0);
  const most = Math.max(1, ...members.flatMap((member) => [member.before, member.after, limitOf(member)]));
  return (
    <section aria-label="Evidence">
      <Group justify="space-between" gap={4}>
        <Title order={3}>Why it was raised</Title>
        <Anchor component="button" size="xs" aria-expanded={numbers} onClick={toggle}>
          {numbers ? "Hide the numbers" : "Show the numbers"}
        </Anchor>
      </Group>
      <Text size="sm">{flag.explanation}</Text>
      {numbers && (
        <Text size="xs" c="dimmed">
          {capitalised(measure)}. The upright line marks the threshold: {shifts && "a rise of "}
          {figure(threshold)}.
        </Text>
      )}
      <ul className={classes.members}>
        {members.map((member) => (
          <li key={member.track} className={classes.member}>
            {MOMENTS.map((moment) => (
              <UnstyledButton
                key={moment}
                aria-label={`Explain face ${member.track} ${moment}`}
                onClick={() => onFace(member.track, member[`${moment}_t`])}
              >
                <FlagPicture flag={flag} moment={moment} track={member.track} w={52} />
              </UnstyledButton>
            ))}
            <div className={classes.figures}>
              <Group justify="space-between" gap={4}>
                <b style={{ fontWeight: 600 }}>Face {member.track}</b>
                {numbers && `${figure(member.before)} → ${figure(member.after)}`}
              </Group>
              {numbers && <Crossing member={member} threshold={limitOf(member)} most={most} />}
              <Text inherit c="dimmed">
                {member.before_expression} → {member.after_expression}
              </Text>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
