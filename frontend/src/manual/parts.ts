/** Each page's part of the manual: a file of docs/, and perhaps a heading. The longest path that fits is taken. */
const PARTS: Record<string, string> = {
  "/": "reviewing#the-queue",
  "/library": "reviewing#find-a-recording",
  "/recordings": "reviewing#a-recording",
  "/timeline": "timeline",
  "/storyboard": "reviewing#storyboard-and-exports",
  "/trends": "timeline#trends",
  "/incidents": "incidents",
  "/live": "cameras#the-live-wall",
  "/lab": "lab",
  "/sources": "reviewing#sources",
  "/admin": "security#people-and-keys",
  "/admin/alerts": "alerts",
  "/admin/audit": "security#audit-log",
  "/admin/system": "deployment#watching-it",
  "/password": "security#people-and-keys",
};

export function manualFor(path: string): string {
  const [, first, second] = path.split("/");
  const part = PARTS[`/${first}/${second}`] ?? PARTS[`/${first}`];
  return part ? `/manual/${part}` : "/manual";
}
