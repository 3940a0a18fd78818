import {
  Cctv,
  ChartNoAxesGantt,
  FlaskConical,
  FolderOpen,
  Inbox,
  Library,
  type LucideIcon,
  MonitorPlay,
  Settings,
} from "lucide-react";
import type { Role } from "@/api/types";

export interface Destination {
  to: string;
  label: string;
  icon: LucideIcon;
  /** The least role that sees it. */
  role: Role;
  /** Other paths that belong to it. */
  covers?: string;
}

/** The main navigation, in order. The keys 1, 2, 3… open its entries. */
export const DESTINATIONS: Destination[] = [
  { to: "/", label: "Queue", icon: Inbox, role: "viewer" },
  { to: "/library", label: "Library", icon: Library, role: "viewer", covers: "/recordings" },
  { to: "/timeline", label: "Timeline", icon: ChartNoAxesGantt, role: "viewer", covers: "/trends" },
  { to: "/live", label: "Live", icon: MonitorPlay, role: "viewer" },
  { to: "/incidents", label: "Incidents", icon: FolderOpen, role: "viewer" },
  { to: "/lab", label: "Lab", icon: FlaskConical, role: "analyst" },
  { to: "/sources", label: "Sources", icon: Cctv, role: "viewer" },
  { to: "/admin", label: "Admin", icon: Settings, role: "admin" },
];
