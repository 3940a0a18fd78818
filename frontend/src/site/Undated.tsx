import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import { count } from "@/ui/words";

/** What has no place on the clock. */
export function Undated({ recordings }: { recordings: number }) {
  if (!recordings) return null;
  return (
    <Text inherit>
      {count(recordings, "recording is", "recordings are")} not shown, because the start time is unknown.{" "}
      <Anchor component={Link} to="/library" inherit underline="always">
        Set it in the library.
      </Anchor>
    </Text>
  );
}
