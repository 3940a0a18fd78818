import { Text, UnstyledButton } from "@mantine/core";
import { useIntersection } from "@mantine/hooks";
import { Pencil, X } from "lucide-react";
import { useState } from "react";
import { useRole } from "@/account/session";
import type { Scene } from "@/api/types";
import { useReview } from "@/recording/review";
import { moment } from "@/time/format";
import { useDraft } from "@/ui/drafts";
import { IconButton } from "@/ui/IconButton";
import { Picture } from "@/ui/Picture";
import { singleClick } from "@/ui/singleClick";
import { TextEditor } from "@/ui/TextEditor";
import { captionDraftOf, useCorrections, useStoryboardEdits } from "./queries";
import classes from "./Storyboard.module.css";

/** A picture is drawn with the faces of a sample that lies this near. */
const NEAR_SECONDS = 0.5;

export function SceneCard({ scene, current }: { scene: Scene; current: boolean }) {
  const { recording, showFlag } = useReview();
  const edits = useStoryboardEdits(recording.id);
  const editable = useRole()("reviewer");
  const [editing, setEditing] = useState(false);
  const draft = captionDraftOf(recording.id, scene);
  const unsaved = useDraft(draft).text !== undefined;
  // Each picture costs the server a seek in the video, and browsers load "lazy" ones far ahead.
  const { ref, entry } = useIntersection();
  const [seen, setSeen] = useState(false);
  if (!seen && entry?.isIntersecting) setSeen(true);
  const ratio = Math.max(1.5, recording.width / recording.height);
  // An edited frame outlives its analysis, and is drawn again once the next has reached it.
  const corrections = useCorrections(recording.id).filter(({ t }) => Math.abs(t - scene.t) <= NEAR_SECONDS);
  const version = [recording.analysis, recording.analysed_until > scene.t, ...corrections.map(({ id }) => id)].join();
  const time = moment(scene.t, recording.started_at, true);
  return (
    <li ref={ref} className={classes.scene} aria-current={current}>
      <UnstyledButton
        className={classes.frame}
        aria-label={`Go to ${time}`}
        onClick={() => showFlag(scene.flag, scene.t)}
      >
        {seen ? (
          <Picture
            path={`/recordings/${recording.id}/frame.jpg`}
            query={{ t: scene.t, width: 420, annotated: true, flag: scene.flag, version }}
            alt=""
            ratio={ratio}
            caption={time}
          />
        ) : (
          <div style={{ aspectRatio: ratio }} />
        )}
      </UnstyledButton>
      {editing || unsaved ? (
        <TextEditor
          autoFocus={editing}
          draft={draft}
          size="xs"
          aria-label="Caption"
          maxLength={500}
          value={scene.caption}
          onSave={(caption) => edits.caption(scene, caption)}
          onFocus={() => setEditing(true)}
          onLeave={() => setEditing(false)}
        />
      ) : (
        <Text
          size="xs"
          lineClamp={3}
          lh={1.3}
          fw={scene.flag ? 500 : 400}
          c={scene.flag ? undefined : "dimmed"}
          title={scene.caption}
        >
          {scene.caption}
        </Text>
      )}
      {editable && seen && (
        <div className={classes.tools}>
          <IconButton
            icon={Pencil}
            label="Change the caption"
            variant="default"
            size={24}
            onClick={() => setEditing(true)}
          />
          <IconButton
            icon={X}
            label="Drop this frame"
            variant="default"
            size={24}
            onClick={singleClick(() => edits.drop(scene.id))}
          />
        </div>
      )}
    </li>
  );
}
