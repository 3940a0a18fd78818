import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type QueryOf<Path extends keyof paths> = paths[Path] extends { get: { parameters: { query?: infer Query } } }
  ? Query
  : never;

export type Comment = Schemas["Comment"];
export type Coverage = Schemas["Coverage"];
export type Flag = Schemas["Flag"];
export type FlagSpan = Schemas["FlagSpan"];
export type FlagStatus = Schemas["FlagStatus"];
export type Message = Schemas["SocketMessage"];
export type Reading = Schemas["Reading"];
export type Recording = Schemas["Recording"];
export type Role = Schemas["Role"];
export type Scene = Schemas["Scene"];
export type Source = Schemas["Source"];
export type Timeline = Schemas["Timeline"];
