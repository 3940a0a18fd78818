import { Anchor, Progress, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { Schemas } from "@/api/types";
import { Failure } from "@/ui/states";

interface Props {
  /** Where the file is, once it is ready. */
  href: string;
  ask: () => Promise<Schemas["Progress"]>;
}

/** Follows a file that a worker is making, and downloads it. */
export function Preparing({ href, ask }: Props) {
  const { data, error, refetch } = useQuery({
    queryKey: ["export", href],
    queryFn: ask,
    refetchInterval: ({ state }) => !state.data?.ready && !state.error && 700,
    refetchIntervalInBackground: true,
    gcTime: 0,
  });
  const link = useRef<HTMLAnchorElement>(null);
  const ready = data?.ready;
  useEffect(() => link.current?.click(), [ready]);

  if (error) return <Failure error={error} retry={refetch} />;
  return (
    <Stack gap={6}>
      <Progress aria-label="Progress" value={100 * (data?.progress ?? 0)} />
      <Text size="sm" role="status">
        {ready ? "Ready. The download has started. " : "Preparing the file…"}
        {ready && (
          <Anchor ref={link} href={href} download inherit underline="always">
            Download again
          </Anchor>
        )}
      </Text>
    </Stack>
  );
}
