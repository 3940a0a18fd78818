import {
  Checkbox,
  Chip,
  Fieldset,
  Group,
  Input,
  MultiSelect,
  NativeSelect,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { Trash2 } from "lucide-react";
import { useSession } from "@/account/session";
import { sourceOptions, useSources } from "@/sources/queries";
import { IconButton } from "@/ui/IconButton";
import { percent } from "@/ui/words";
import type { Rule } from "./queries";
import { ALERT_TOPICS, DAYS, EVENTS, faultIn, period, PICTURES, type Topic, TOPICS } from "./rules";

const NOTE_TOPICS = (Object.keys(TOPICS) as Topic[]).filter((topic) => !ALERT_TOPICS.includes(topic));
const STRENGTHS = [0, 0.5, 0.6, 0.7, 0.8, 0.9];
const QUIET_SECONDS = [0, 30, 60, 300, 900, 3600];

interface StepsProps {
  label: string;
  steps: number[];
  value: number;
  show: (step: number) => string;
  onChange: (step: number) => void;
}

/** The usual values, and the present one, which the API may have set to another. */
function Steps({ steps, value, show, onChange, label }: StepsProps) {
  const offered = [...new Set([...steps, value])].sort((a, b) => a - b);
  return (
    <NativeSelect
      label={label}
      data={offered.map((step) => ({ value: String(step), label: show(step) }))}
      value={value}
      onChange={(event) => onChange(Number(event.target.value))}
    />
  );
}

interface Props {
  title: string;
  rule: Rule;
  onChange: (rule: Rule) => void;
  onRemove?: () => void;
}

export function RuleFields({ title, rule, onChange, onRemove }: Props) {
  const sources = useSources().data ?? [];
  const zone = useSession().data?.time_zone;
  const change = (changes: Partial<Rule>) => onChange({ ...rule, ...changes });
  const boxes = (heading: string, topics: Topic[]) => (
    <Stack gap={6}>
      <Text size="sm" fw={500}>
        {heading}
      </Text>
      {topics.map((topic) => (
        <Checkbox key={topic} size="xs" value={topic} label={TOPICS[topic]} />
      ))}
    </Stack>
  );
  const time = (label: string, name: "from_time" | "until_time") => (
    <TextInput
      type="time"
      label={label}
      value={rule[name]?.slice(0, 5) ?? ""}
      onChange={(event) => change({ [name]: event.target.value || null })}
    />
  );

  return (
    <Fieldset legend={title} p="sm" pt={4} pos="relative">
      {onRemove && (
        <IconButton icon={Trash2} label="Remove this rule" pos="absolute" top={0} right={6} onClick={onRemove} />
      )}
      <Stack gap="sm">
        <Checkbox.Group aria-label="What to send" value={rule.kinds} onChange={(kinds) => change({ kinds })}>
          <SimpleGrid cols={2}>
            {boxes("Alerts", ALERT_TOPICS)}
            {boxes("On one person", NOTE_TOPICS)}
          </SimpleGrid>
        </Checkbox.Group>
        <Checkbox.Group
          label="When an alert is"
          description="“Updated” means that the group has grown, or shows another expression."
          value={rule.events}
          onChange={(events) => change({ events })}
        >
          <Group gap="md" mt={6}>
            {Object.entries(EVENTS).map(([value, label]) => (
              <Checkbox key={value} size="xs" value={value} label={label} />
            ))}
          </Group>
        </Checkbox.Group>
        <MultiSelect
          label="Sources"
          searchable
          placeholder={rule.every_source ? "Every source" : rule.sources.length ? "" : "None: its sources are deleted"}
          data={sourceOptions(sources)}
          value={rule.sources.map(String)}
          onChange={(ids) => change({ sources: ids.map(Number), every_source: !ids.length })}
        />
        <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
          <Steps
            label="Strength"
            steps={STRENGTHS}
            value={rule.min_strength}
            show={(strength) => (strength ? `${percent(strength)} or more` : "Any")}
            onChange={(min_strength) => change({ min_strength })}
          />
          <Steps
            label="Quiet period"
            steps={QUIET_SECONDS}
            value={rule.quiet_seconds}
            show={(seconds) => (seconds ? period(seconds) : "None")}
            onChange={(quiet_seconds) => change({ quiet_seconds })}
          />
          <NativeSelect
            label="Picture"
            data={Object.entries(PICTURES).map(([value, label]) => ({ value, label }))}
            value={rule.picture}
            onChange={(event) => change({ picture: event.target.value as Rule["picture"] })}
          />
        </SimpleGrid>
        <Chip.Group multiple value={rule.days.map(String)} onChange={(days) => change({ days: days.map(Number) })}>
          <Group gap={6} role="group" aria-label="Days">
            {DAYS.map((day, index) => (
              <Chip key={day} value={String(index + 1)} size="xs" variant="light">
                {day}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
        <div>
          <SimpleGrid cols={2} spacing="sm">
            {time("From", "from_time")}
            {time("Until", "until_time")}
          </SimpleGrid>
          <Input.Description mt={4}>
            Leave both empty for the whole day. Times are in {zone}, and may pass midnight.
          </Input.Description>
        </div>
        {faultIn(rule) && <Input.Error role="alert">{faultIn(rule)}</Input.Error>}
      </Stack>
    </Fieldset>
  );
}
