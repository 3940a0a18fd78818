import { Button, Group, SegmentedControl, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, byId, dataOf } from "@/api/client";
import type { Schemas } from "@/api/types";
import { Loaded } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { isUnderWay, useCounts, useTask } from "../queries";
import { labLink, useScope } from "../scope";
import { TaskStatus } from "../TaskStatus";
import { Drawing } from "./Drawing";

const SYNTHETIC_MAP = 0;
const SPACES = [
  {
    value: "synthetic",
    label: "Synthetic",
    about: "Made-up points to practise on, from published ranges for eyes, lips and brows.",
  },
  {
    value: "shapes",
    label: "Seven shapes",
    about: "Your examples, placed by measurements of their mouths, eyes and brows.",
  },
  { value: "scores", label: "Default scores", about: "Your examples, placed by the default model's scores." },
] as const;

function StoredMap({ id }: { id: number }) {
  const map = useQuery({
    queryKey: ["lab", "map", id],
    queryFn: () => dataOf(api.GET("/api/v1/lab/maps/{id}/", byId(id))),
    staleTime: Infinity,
  });
  return <Loaded query={map}>{(map) => <Drawing key={id} map={map} />}</Loaded>;
}

function MapOfExamples({ space }: { space: Schemas["SpaceEnum"] }) {
  const source = useScope();
  const asked = useQuery({
    queryKey: ["lab", "layout", source, space],
    queryFn: () => dataOf(api.POST("/api/v1/lab/maps/", { body: { source, space } })),
    gcTime: 0,
  });
  const followed = useTask(asked.data?.id).data;
  return (
    <Loaded query={{ ...asked, data: followed ?? asked.data }}>
      {(task) =>
        task.status === "done" ? (
          <StoredMap id={task.id} />
        ) : (
          <>
            <TaskStatus task={task} />
            {!isUnderWay(task) && (
              <Group gap="xs">
                <Button size="xs" component={Link} to={labLink("examples", source)}>
                  Go to the examples
                </Button>
                <Button size="xs" variant="default" onClick={() => asked.refetch()}>
                  Lay out again
                </Button>
              </Group>
            )}
          </>
        )
      }
    </Loaded>
  );
}

export default function DrawTab() {
  const [address, setAddress] = useAddress();
  return (
    <Loaded query={useCounts()}>
      {({ labels }) => {
        const usual = SPACES[Object.keys(labels).length > 1 ? 1 : 0];
        const { value: space, about } = SPACES.find(({ value }) => value === address.space) ?? usual;
        return (
          <Stack gap="sm">
            <Group gap="4px 12px">
              <SegmentedControl
                aria-label="What the map shows"
                size="xs"
                data={SPACES.map(({ value, label }) => ({ value, label }))}
                value={space}
                onChange={(space) => setAddress({ space })}
              />
              <Text size="xs" c="dimmed">
                {about}
              </Text>
            </Group>
            {space === "synthetic" ? <StoredMap id={SYNTHETIC_MAP} /> : <MapOfExamples key={space} space={space} />}
          </Stack>
        );
      }}
    </Loaded>
  );
}
