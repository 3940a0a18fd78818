import { Anchor, Button, Switch } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Images, Printer } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useParams } from "react-router";
import { api, dataOf, isGone, withQuery } from "@/api/client";
import type { QueryOf } from "@/api/types";
import { titleOf } from "@/library/facts";
import { useRecording } from "@/library/queries";
import { useSources } from "@/sources/queries";
import { inputValue, today } from "@/time/format";
import { SpanInputs } from "@/ui/filters";
import { Page } from "@/ui/Page";
import { Empty, Loaded, NotFound } from "@/ui/states";
import { useAddress } from "@/ui/useAddress";
import { dotted } from "@/ui/words";
import { Comic } from "./Comic";
import classes from "./Comic.module.css";

interface Props {
  title: string;
  about: ReactNode;
  query: QueryOf<"/api/v1/storyboard/">;
  filters?: ReactNode;
}

function Sheet({ title, about, query, filters }: Props) {
  const [address, change] = useAddress();
  const asked = { ...query, only_flagged: !!address.only_flagged };
  const story = useQuery({
    queryKey: ["storyboard", asked],
    gcTime: 0,
    queryFn: () => dataOf(api.GET("/api/v1/storyboard/", { params: { query: asked } })),
  });
  // Paper cannot wait for a picture.
  const [settled, setSettled] = useState(new Set<string>());
  const frames = story.data?.frames ?? [];
  const version = story.dataUpdatedAt;
  const actions = (
    <div className={classes.tools}>
      {filters}
      <Switch
        size="xs"
        label="Only flagged and edited frames"
        checked={asked.only_flagged}
        onChange={({ target }) => change({ only_flagged: target.checked })}
      />
      <Button
        size="xs"
        variant="default"
        leftSection={<Printer />}
        disabled={!frames.length || frames.some(({ id }) => !settled.has(`${version} ${id}`))}
        onClick={() => print()}
      >
        Print
      </Button>
    </div>
  );
  const rest = story.data?.continues_at;
  return (
    <Page title={title} about={about} actions={actions}>
      <Loaded query={story}>
        {() =>
          frames.length ? (
            <Comic
              frames={frames}
              version={version}
              onSettled={(id) => setSettled((ids) => new Set(ids).add(`${version} ${id}`))}
            />
          ) : (
            <Empty icon={Images} title="No frames">
              There are no storyboard frames to show. That does not mean that nothing happened.
            </Empty>
          )
        }
      </Loaded>
      {rest && (
        <Anchor
          component={Link}
          to={withQuery("/storyboard", { ...address, from: rest })}
          onClick={() => scrollTo(0, 0)}
        >
          Continue from {inputValue(rest).replace("T", " ")}
        </Anchor>
      )}
    </Page>
  );
}

function OfRecording({ id }: { id: number }) {
  const query = useRecording(id);
  if (isGone(query.error)) return <NotFound what="recording" />;
  return (
    <Loaded query={query}>
      {(recording) => (
        <Sheet
          title={titleOf(recording)}
          about={
            <>
              Storyboard of{" "}
              <Anchor component={Link} to={`/recordings/${id}`} inherit c="inherit" underline="always">
                <bdi>{recording.name}</bdi>
              </Anchor>
              {!recording.complete && ", which is only partly analysed"}
              {recording.coverage && `. ${recording.coverage.sentence}`}
            </>
          }
          query={{ recording: id }}
        />
      )}
    </Loaded>
  );
}

function OfSite() {
  const [{ from, to, sources }] = useAddress();
  const after = from ?? (to ? inputValue(to).slice(0, 10) : today());
  const before = to ?? inputValue(after).slice(0, 10);
  const chosen = useSources().data?.filter(({ id }) => sources?.split(",").includes(String(id)));
  const span = [after, before].map((bound) => inputValue(bound).replace("T", " "));
  return (
    <Sheet
      title="Storyboard"
      about={dotted([
        sources ? chosen?.map(({ name }) => name).join(", ") : "All sources",
        [...new Set(span)].join(" to "),
      ])}
      query={{ after, before, sources }}
      filters={<SpanInputs names={["from", "to"]} />}
    />
  );
}

/** A storyboard to read through and to print: that of one recording, or of all cameras for a span. */
export default function StoryboardPage() {
  const { id } = useParams();
  return id ? <OfRecording id={Number(id)} /> : <OfSite />;
}
