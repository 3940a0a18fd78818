import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { api, dataOf } from "@/api/client";

/** Whether a face shows anything that deserves a label. */
const isMarked = (expression: string) => !["neutral", "uncertain", "unreadable"].includes(expression);

async function fetchVocabulary() {
  const vocabulary = await dataOf(api.GET("/api/v1/vocabulary/"));
  const isNegative = (expression: string) => vocabulary.negative.includes(expression);
  const layerOf = (expression: string) => (isNegative(expression) ? 0 : isMarked(expression) ? 1 : 2);
  return {
    ...vocabulary,
    /** Each landmark's place among a reading's points. */
    placeOf: Object.fromEntries(vocabulary.landmarks.map((landmark, place) => [landmark, place])),
    colourOf: (expression: string) => vocabulary.colours[expression] ?? vocabulary.added_colour,
    isNegative,
    isMarked,
    /** From the bottom up. Negative expressions lie lowest, where their rise is easiest to see. */
    stacked: (expressions: string[]) => expressions.toSorted((a, b) => layerOf(a) - layerOf(b)),
  };
}

export type Vocabulary = Awaited<ReturnType<typeof fetchVocabulary>>;

export const vocabularyQuery = queryOptions({
  queryKey: ["vocabulary"],
  queryFn: fetchVocabulary,
  staleTime: Infinity,
});

/** The engine's expressions, colours and lines. The shell has loaded them before any page is drawn. */
export const useVocabulary = () => useSuspenseQuery(vocabularyQuery).data;
