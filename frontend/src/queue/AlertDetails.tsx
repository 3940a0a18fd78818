import { Button, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { Film, Play } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { withQuery } from "@/api/client";
import type { Flag, FlagStatus } from "@/api/types";
import { FlagEvidence } from "@/flags/FlagEvidence";
import { FlagPicture, MOMENTS } from "@/flags/FlagPicture";
import { VerdictForm } from "@/flags/VerdictForm";
import { linkTo, placeAndTime } from "@/flags/wording";
import { useDownload } from "@/ui/anonymous";

interface Props {
  flag: Flag;
  /** Whether it stands beside the list, and so repeats the row's sentence and pictures in large. */
  apart?: boolean;
  onGive: (status: FlagStatus) => void;
  notice?: string;
}

export function AlertDetails({ flag, apart, onGive, notice }: Props) {
  const navigate = useNavigate();
  const download = useDownload();
  return (
    <Stack gap="md">
      {apart && (
        <>
          <div>
            <Title order={2}>{flag.sentence}</Title>
            <Text size="sm" c="dimmed">
              {placeAndTime(flag)}
            </Text>
          </div>
          <SimpleGrid cols={2} spacing={6}>
            {MOMENTS.map((moment) => (
              <FlagPicture key={moment} flag={flag} moment={moment} />
            ))}
          </SimpleGrid>
        </>
      )}
      <VerdictForm flag={flag} onGive={onGive} notice={notice} />
      <FlagEvidence
        flag={flag}
        onFace={(track, t) => navigate(withQuery(`/recordings/${flag.recording}`, { t, flag: flag.id, track }))}
      />
      <Group gap={6}>
        <Button component={Link} to={linkTo(flag)} variant="default" size="xs" leftSection={<Play />}>
          Open in the recording
        </Button>
        <Button {...download(`/flags/${flag.id}/clip.mp4`)} variant="default" size="xs" leftSection={<Film />}>
          Export clip
        </Button>
      </Group>
    </Stack>
  );
}
