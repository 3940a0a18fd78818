import { Button, Group, Stack, Title } from "@mantine/core";
import { Play } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { Snooze } from "@/alerts/Snooze";
import type { Flag, FlagStatus } from "@/api/types";
import { ExportClipButton, PreviewClipButton } from "@/clips/dialogs";
import { AddToIncident } from "@/incidents/AddToIncident";
import { FlagEvidence } from "@/flags/FlagEvidence";
import { FlagMarks } from "@/flags/FlagMarks";
import { FlagPicture, MOMENTS } from "@/flags/FlagPicture";
import { VerdictForm } from "@/flags/VerdictForm";
import { linkTo, linkToFace, placeAndTime } from "@/flags/wording";
import { SceneLoop } from "./SceneLoop";

interface Props {
  flag: Flag;
  /** Whether it stands beside the list, and so repeats the row's sentence and pictures in large. */
  apart?: boolean;
  onGive: (status: FlagStatus) => void;
  notice?: string;
}

export function AlertDetails({ flag, apart, onGive, notice }: Props) {
  const navigate = useNavigate();
  return (
    <Stack gap="sm">
      {apart && (
        <div>
          <Group gap="2px 8px" fw={600}>
            {placeAndTime(flag)}
            <FlagMarks flag={flag} />
          </Group>
          <Title order={2} fw={400} lineClamp={1} title={flag.sentence}>
            {flag.sentence}
          </Title>
        </div>
      )}
      <Group gap={6} wrap="nowrap" align="start">
        <SceneLoop flag={flag} />
        {apart && (
          <Stack gap={6} w="29%" flex="none">
            {MOMENTS.map((moment) => (
              <FlagPicture key={moment} flag={flag} moment={moment} />
            ))}
          </Stack>
        )}
      </Group>
      <VerdictForm flag={flag} onGive={onGive} notice={notice} />
      <FlagEvidence flag={flag} onFace={(track, t) => navigate(linkToFace(flag, track, t))} />
      <Group gap={6}>
        <Button component={Link} to={linkTo(flag)} variant="default" size="xs" leftSection={<Play />}>
          Open in the recording
        </Button>
        <ExportClipButton flag={flag} />
        <Snooze source={flag.source} />
        <PreviewClipButton flag={flag} />
        <AddToIncident flags={[flag]} withKey />
      </Group>
    </Stack>
  );
}
