import { Hand } from "lucide-react";
import type { Flag } from "@/api/types";
import classes from "./Flags.module.css";

/** What a guard must see first: that it is happening now, and who has answered. */
export function FlagMarks({ flag }: { flag: Flag }) {
  return (
    <>
      {flag.happening_now && <span className={classes.now}>Happening now</span>}
      {flag.responder && (
        <span className={classes.responder}>
          <Hand />
          <span>
            <bdi>{flag.responder}</bdi> {flag.status === "open" ? "is" : "was"} on it
          </span>
        </span>
      )}
    </>
  );
}
