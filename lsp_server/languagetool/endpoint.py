"""The HTTP side: who may ask, and what."""

import asyncio
import contextlib
import logging
from functools import partial
from urllib.parse import parse_qsl

from aiohttp import web

from apeqe_core.languages import normalize_language
from apeqe_core.pairs import Pair
from lsp_server.languagetool import answers
from lsp_server.languagetool.checking import DeadlineChecker
from lsp_server.tasks import explain
from lsp_server.transport.loopback import LOOPBACK, listen

_LARGEST_BODY = 200_000

# The library would log a malformed request, which may hold the user's text.
_LIBRARY_LOG = logging.getLogger("aiohttp.server")
_LIBRARY_LOG.setLevel(logging.CRITICAL + 1)


def serve_languagetool(checker: DeadlineChecker, port: int) -> None:
    """Prints the address to give to OmegaT, and serves until it is interrupted."""
    listener = listen(port)
    port = listener.getsockname()[1]

    async def serve() -> None:
        await checker.start()
        server = web.Server(partial(_answer, checker, port), logger=_LIBRARY_LOG, access_log=None)
        runner = web.ServerRunner(server)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        print(f"http://{LOOPBACK}:{port}/v2/check", flush=True)
        await asyncio.Event().wait()

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())


async def _answer(checker: DeadlineChecker, port: int, request: web.BaseRequest) -> web.Response:
    # A web page gives itself away by its Origin, or by the name that it reached us under.
    host = request.headers.get("Host", "").lower()
    if "Origin" in request.headers or host not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):
        raise web.HTTPForbidden(text="only programs on this computer may ask\n")
    if (request.method, request.path) == ("GET", "/v2/languages"):
        return web.json_response(answers.languages())
    if (request.method, request.path) != ("POST", "/v2/check"):
        raise web.HTTPNotFound(text="use POST /v2/check or GET /v2/languages\n")
    if (size := request.content_length or 0) > _LARGEST_BODY:
        raise web.HTTPRequestEntityTooLarge(
            _LARGEST_BODY, size, text="send one segment at a time\n"
        )
    body = await request.read()
    try:
        form = dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
        text, language = form["text"], form["language"]
    except (KeyError, ValueError):
        reason = "expected the form fields text and language, in UTF-8\n"
        raise web.HTTPBadRequest(text=reason) from None
    source, check = form.get("srctext", ""), None
    if source.strip() and text.strip():
        source_lang = normalize_language(form.get("motherTongue", ""))
        try:
            check = await checker.check(
                Pair(source, text, source_lang, normalize_language(language))
            )
        except Exception as error:
            raise web.HTTPInternalServerError(text=explain(error)) from None
    disabled = form.get("disabledRules", "").split(",")
    return web.json_response(answers.check_result(language, check, disabled))
