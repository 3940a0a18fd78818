import { Anchor, Button, Paper } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { MonitorPlay, Square, Webcam as WebcamIcon } from "lucide-react";
import { Link } from "react-router";
import { useRole } from "@/account/session";
import type { Source } from "@/api/types";
import { AddSource } from "@/sources/AddSource";
import { useSources } from "@/sources/queries";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { count } from "@/ui/words";
import { troubleOf } from "./Health";
import classes from "./Live.module.css";
import { Monitor } from "./Monitor";
import { useWall } from "./shots";
import { Webcam } from "./Webcam";

function Cameras({ sources }: { sources: Source[] }) {
  const { views, lost } = useWall();
  return sources.map(({ id, name, open_alerts }) => {
    // A picture that has stopped must never pass for the present.
    const view = lost ? undefined : views[id];
    return (
      <Monitor
        key={id}
        name={name}
        title={
          <Anchor component={Link} to={`/sources/${id}`} c="inherit" inherit>
            {name}
          </Anchor>
        }
        view={view}
        trouble={lost ? "The connection to Mien is lost." : view && troubleOf(view.camera)}
        aside={
          open_alerts > 0 && (
            <Anchor component={Link} to={`/?source=${id}`} inherit>
              {count(open_alerts, "open alert")}
            </Anchor>
          )
        }
      />
    );
  });
}

export default function LivePage() {
  const [webcam, { toggle }] = useDisclosure();
  const isAdmin = useRole()("admin");
  const actions = (
    <>
      {isAdmin && <AddSource label="Add a camera" camera />}
      <Button size="xs" leftSection={webcam ? <Square /> : <WebcamIcon />} onClick={toggle}>
        {webcam ? "Stop my webcam" : "Use my webcam"}
      </Button>
    </>
  );
  return (
    <Page title="Live" about="Only the video around an alert is kept" actions={actions} width={2400}>
      <Loaded query={useSources()}>
        {(sources) => {
          const cameras = sources.filter(({ camera }) => camera);
          return cameras.length || webcam ? (
            <div className={classes.wall}>
              {webcam && <Webcam sources={sources} />}
              <Cameras sources={cameras} />
            </div>
          ) : (
            <Paper withBorder>
              <Empty icon={MonitorPlay} title="No cameras yet">
                {isAdmin ? "Add a camera by its RTSP or MJPEG address" : "An administrator can add cameras"}. To try
                Mien at once, use your webcam; nothing from it is kept.
              </Empty>
            </Paper>
          );
        }}
      </Loaded>
    </Page>
  );
}
