import { Button, Group, Image, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { api, complaintOf, dataOf } from "@/api/client";
import { jpegAddress } from "@/live/shots";
import { useAnonymous } from "@/ui/anonymous";

interface Props {
  value: string;
  onChange: (address: string) => void;
  error?: string;
  /** The source whose stored password stands for ***. */
  source?: number;
}

/** A camera's address, with a button that shows a frame from it. */
export function AddressInput({ value, onChange, error, source }: Props) {
  const anonymous = useAnonymous();
  const trial = useMutation({
    mutationFn: () => dataOf(api.POST("/api/v1/cameras/test/", { body: { stream_url: value, source, anonymous } })),
    meta: { showsError: true },
  });
  const { data: frame } = trial;
  return (
    <Stack gap={6}>
      <TextInput
        label="Camera's address"
        description="An RTSP or HTTP MJPEG address. Mien hides its password once it is saved."
        placeholder="rtsp://user:password@192.168.1.20/stream"
        autoComplete="off"
        autoCapitalize="none"
        spellCheck={false}
        maxLength={2000}
        value={value}
        error={complaintOf(trial.error) ?? error}
        onChange={(event) => {
          trial.reset();
          onChange(event.target.value);
        }}
      />
      <Group gap="xs">
        <Button
          size="xs"
          variant="default"
          disabled={!value.trim()}
          loading={trial.isPending}
          onClick={() => trial.mutate()}
        >
          Test
        </Button>
        <Text size="xs" role="status">
          {frame && `It works: ${frame.width}×${frame.height}.`}
        </Text>
      </Group>
      {frame?.picture && !anonymous && (
        <Image src={jpegAddress(frame.picture)} alt="A frame from the camera" radius="md" />
      )}
    </Stack>
  );
}
