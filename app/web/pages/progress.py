"""Following and cancelling a job."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from annograph.web.site import CurrentSite

routes = APIRouter(prefix="/jobs/{key}")


@routes.get("/progress")
async def progress(site: CurrentSite, key: str) -> Response:
    job = site.jobs.find(key)
    is_over = job.cancelled or job.future.done()
    return JSONResponse({"over": is_over, "step": job.step, "share": job.share})


@routes.post("/cancel", status_code=204)
def cancel(site: CurrentSite, key: str) -> None:
    site.jobs.find(key).cancel()
