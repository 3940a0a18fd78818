import { useSyncExternalStore } from "react";

/** A value that lives outside React, so that a canvas can follow it without a component rendering again. */
export class Store<Value> {
  private listeners = new Set<() => void>();

  constructor(private value: Value) {}

  get = () => this.value;

  set = (value: Value) => {
    this.value = value;
    this.listeners.forEach((listener) => listener());
  };

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Calls the listener whenever the value has stood still for a while, counting from now. */
  subscribeSettled(listener: () => void, milliseconds: number) {
    let timer = setTimeout(listener, milliseconds);
    const unsubscribe = this.subscribe(() => {
      clearTimeout(timer);
      timer = setTimeout(listener, milliseconds);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  return useSyncExternalStore(store.subscribe, store.get);
}

/** Renders again only when the selected part changes. `select` must return a primitive or a stable object. */
export function useStorePart<Value, Part>(store: Store<Value>, select: (value: Value) => Part): Part {
  return useSyncExternalStore(store.subscribe, () => select(store.get()));
}
