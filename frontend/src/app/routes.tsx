import type { ComponentType } from "react";
import { createBrowserRouter } from "react-router";
import LibraryPage from "@/library/LibraryPage";
import QueuePage from "@/queue/QueuePage";
import { prefetchRecording } from "@/recording/prefetch";
import RecordingPage from "@/recording/RecordingPage";
import { Loading, NotFound } from "@/ui/states";
import { Crash } from "./Crash";
import { prefetchSession, SignedIn } from "./SignedIn";

/** A reviewer's three pages come with the shell. The code of any other is fetched when it is first opened. */
const page = (path: string, load: () => Promise<{ default: ComponentType }>) => ({
  path,
  lazy: async () => ({ Component: (await load()).default }),
});

const PAGES = [
  { path: "/", Component: QueuePage },
  { path: "/library", Component: LibraryPage },
  { path: "/recordings/:id", Component: RecordingPage, loader: prefetchRecording },
  page("/timeline", () => import("@/site/SitePage")),
  page("/trends", () => import("@/trends/TrendsPage")),
  page("/incidents", () => import("@/incidents/IncidentsPage")),
  page("/incidents/:id", () => import("@/incidents/IncidentPage")),
  page("/recordings/:id/storyboard", () => import("@/storyboard/StoryboardPage")),
  page("/storyboard", () => import("@/storyboard/StoryboardPage")),
  page("/live", () => import("@/live/LivePage")),
  page("/lab/:tab?", () => import("@/lab/LabPage")),
  page("/sources", () => import("@/sources/SourcesPage")),
  page("/sources/:id", () => import("@/sources/SourcePage")),
  page("/admin/:tab?", () => import("@/admin/AdminPage")),
  page("/password", () => import("@/account/PasswordPage")),
  page("/manual/:name?", () => import("@/manual/ManualPage")),
  { path: "*", element: <NotFound what="page" /> },
];

export const router = createBrowserRouter([
  {
    HydrateFallback: Loading,
    ErrorBoundary: Crash,
    children: [
      page("/sign-in", () => import("@/account/SignInPage")),
      page("/setup", () => import("@/account/SetupPage")),
      { Component: SignedIn, loader: prefetchSession, children: [{ ErrorBoundary: Crash, children: PAGES }] },
    ],
  },
]);
