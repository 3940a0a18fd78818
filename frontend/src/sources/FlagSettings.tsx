import { Anchor, Group, Slider, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { Panel } from "@/ui/Panel";
import { count, percent } from "@/ui/words";
import type { SourceEditor } from "./queries";

const SETTINGS = [
  {
    name: "sensitivity",
    label: "Sensitivity",
    about: "A higher value catches fainter expressions, but gives more false alerts.",
    min: 0,
    max: 1,
    step: 0.05,
    show: percent,
  },
  {
    name: "group_size",
    label: "Group size",
    about: "The smallest number of people that counts as a group.",
    min: 2,
    max: 20,
    step: 1,
    show: (size: number) => `${size} people`,
  },
  {
    name: "reach",
    label: "Reach",
    about: "How far apart people can stand and still be one group.",
    min: 1,
    max: 20,
    step: 0.5,
    show: (reach: number) => `${reach} face widths`,
  },
] as const;

export function FlagSettings({
  editor: { source, preview, save },
  editable,
}: {
  editor: SourceEditor;
  editable: boolean;
}) {
  return (
    <Panel
      title="When to raise a flag"
      about={
        editable
          ? "Changes also apply to existing recordings. Mien asks before it removes open alerts."
          : "An analyst or an administrator can change these."
      }
    >
      <Stack gap="md" pb={4}>
        {SETTINGS.map(({ name, label, about, show, min, max, step }) => (
          <div key={name}>
            <Group justify="space-between" fz="sm" fw={500}>
              {label}
              <span>{show(source[name])}</span>
            </Group>
            <Text size="xs" c="dimmed" mb={6}>
              {about}
            </Text>
            <Slider
              size="sm"
              thumbSize={16}
              thumbLabel={label}
              label={null}
              disabled={!editable}
              min={min}
              max={Math.max(max, source[name])}
              step={step}
              value={source[name]}
              onChange={(value) => preview({ [name]: value })}
              onChangeEnd={(value) => save({ [name]: value })}
            />
          </div>
        ))}
        {source.earlier_method > 0 && (
          <Text size="xs" role="note">
            {count(source.earlier_method, "recording was", "recordings were")} read by an earlier method. These settings
            do not change those flags.{" "}
            <Anchor component={Link} to={`/library?source=${source.id}&earlier_method=true`} inherit underline="always">
              Choose which to analyse again
            </Anchor>
          </Text>
        )}
      </Stack>
    </Panel>
  );
}
