import { Box, Flex, NativeSelect, Text } from "@mantine/core";
import { dayAndTime, moment } from "@/time/format";
import { sum } from "@/ui/numbers";
import { count } from "@/ui/words";
import type { Camera } from "./cameras";

function inWords([first, last]: string[]) {
  if (first === last) return `from ${dayAndTime(first)}`;
  const dayOf = (when: string) => dayAndTime(when).replace(moment(0, when), "");
  return `${dayAndTime(first)} to ${dayOf(first) === dayOf(last) ? moment(0, last) : dayAndTime(last)}`;
}

interface Props {
  camera: Camera;
  title: string;
  span: string[];
  options: { value: string; label: string }[];
  source: string;
  onChange: (source: string) => void;
}

export function CameraLine({ camera, title, span, options, source, onChange }: Props) {
  const files = count(sum(camera.lines.map((line) => line.count)), "file");
  return (
    <Flex component="li" gap={6} direction={{ base: "column", xs: "row" }} align={{ xs: "center" }}>
      <Box flex={1} miw={0}>
        <Text size="sm" fw={500} truncate>
          {title}
        </Text>
        <Text size="xs" c="dimmed">
          {files} · {span.length ? inWords(span) : "no start time in the name"}
        </Text>
      </Box>
      <NativeSelect
        w={{ xs: 230 }}
        aria-label={`Source for ${title}`}
        data={options}
        value={source}
        onChange={(event) => onChange(event.target.value)}
      />
    </Flex>
  );
}
