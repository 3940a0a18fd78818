import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useRouteError } from "react-router";
import { api, dataOf } from "@/api/client";
import { Failure, Loading } from "@/ui/states";

// Vite reports here any code that could not be fetched. The browser's own message only names the file.
addEventListener("vite:preloadError", ({ payload }) => {
  payload.message = "The connection was lost, or Mien has been updated. Reload the page.";
});

/**
 * Stands in for a page that failed. Only a reload fetches its code again, and while Mien is out of reach that would
 * leave the browser's error page, which never reconnects. So it waits for Mien to answer, and then reloads by itself.
 */
export function Crash() {
  const failure = useRouteError() as Error;
  const { error, errorUpdateCount, isSuccess, refetch } = useQuery({
    queryKey: ["reachable"],
    queryFn: () => dataOf(api.GET("/api/v1/session/")),
    gcTime: 0,
    retry: false,
  });
  const isBack = isSuccess && errorUpdateCount > 0;
  useEffect(() => {
    if (isBack) location.reload();
  }, [isBack]);

  if (isSuccess) return <Failure error={failure} retry={() => location.reload()} />;
  return error ? <Failure error={error} retry={refetch} /> : <Loading />;
}
