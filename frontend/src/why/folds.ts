import { Store, useStorePart } from "@/ui/store";

export type Fold = "shapes" | "affect";

const unfolded = new Store<Record<Fold, boolean>>({ shapes: false, affect: false });

/** Figures for experts stay folded away until they are asked for, and then stay open from face to face. */
export function useFold(fold: Fold): [open: boolean, toggle: () => void] {
  const open = useStorePart(unfolded, (folds) => folds[fold]);
  return [open, () => unfolded.set({ ...unfolded.get(), [fold]: !open })];
}
