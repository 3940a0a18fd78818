const WORK: Record<string, string> = {
  web: "Web server",
  quick: "Photos and short clips",
  long: "Long recordings",
  join: "Flags of long recordings",
  copy: "Playback copies and kept video",
  send: "Messages",
  live: "Cameras and folders",
  housekeeping: "Housekeeping",
};

/** What a process with this role, or the workers of this lane, do. */
export const workOf = (role: string) => WORK[role] ?? role;
