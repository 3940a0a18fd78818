export const sum = (numbers: number[]) => numbers.reduce((all, each) => all + each, 0);

export const total = (counts: Record<string, number>) => sum(Object.values(counts));
