import { askFirst, tell, tellFailure } from "@/ui/dialogs";
import { keysMadeBy, revokeKey } from "./queries";

/** Who made a key may still have it. A recorder may need it too, so it goes only if the administrator says so. */
export async function offerToRevokeKeysOf(username: string) {
  const keys = await keysMadeBy(username);
  if (!keys.length) return;
  const names = keys.map(({ name }) => `“${name}”`).join(", ");
  askFirst(
    `Delete the keys that ${username} made?`,
    `${username} may still have them: ${names}. Programs that use a deleted key will stop working.`,
    "Delete the keys",
    () => Promise.all(keys.map(({ id }) => revokeKey(id))).then(() => tell("The keys are deleted."), tellFailure),
  );
}
