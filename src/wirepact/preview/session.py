"""What a save sets off. Each step is a task that waits to be asked for, so that one save does only what it needs."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from anyio.abc import TaskGroup
from anyio.lowlevel import checkpoint_if_cancelled

from wirepact.catalog import Catalog, catalog_of_document
from wirepact.errors import WirepactError
from wirepact.findings import Finding, Report
from wirepact.manifest import Manifest
from wirepact.preview.board import GENERATING, STARTING, Board, shown
from wirepact.preview.children import Backend, waiting_job
from wirepact.preview.commits import Commits
from wirepact.preview.saved_calls import SavedCalls
from wirepact.preview.step import Step
from wirepact.preview.watching import MANIFESTS, Sources, forget_bytecode
from wirepact.preview.worker import Message, manifest_at, unpacked
from wirepact.printers import render
from wirepact.text import counted, shown_path


class Session:
    """Keeps the generated files, the server and the Apps in step with the source."""

    def __init__(self, manifest: Manifest, board: Board) -> None:
        self.manifest = manifest
        self.board = board
        self.catalog = Catalog([])
        self.backend: Backend | None = None
        """The last good server."""
        self.saved_calls = SavedCalls(manifest.root, board)
        self._sources = Sources(manifest)
        self._generating = Step(GENERATING, board, if_slow="Does a module wait for something when imported?")
        self._serving = Step(STARTING, board, if_slow="Does it wait for something as it starts?")
        self._building = Step("Building the App", board, if_slow="Installing its packages can take minutes.")
        self._folder: str | None = None
        self._contract_files: set[Path] = set()
        self._is_generated = False
        self._is_server_due = False
        self._servers_started = 0
        self._stopping: Backend | None = None
        self._apps_due = {app.id for app in manifest.apps}
        self._apps_unbundled: set[str] = set()
        self._uncontracted_tools: list[Any] = []
        self._reported: list[Finding] = []

    async def run(self) -> None:
        """Until cancelled, when every process ends."""
        self.saved_calls.load()
        self._regenerate()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._keep_generating)
            tasks.start_soon(self._keep_serving, tasks)
            tasks.start_soon(self._keep_building)
            commits = Commits(self.manifest.root)
            async for paths in self._sources.saves():
                if paths:
                    more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
                    self.board.progress(f"Changed: {shown_path(min(paths))}{more}")
                    self._on_save(paths)
                if commits.has_moved():
                    self._regenerate()

    def restart(self) -> None:
        """Do everything again. The server stops first, since it may hold a port or a lock that the next one needs."""
        if self.backend:
            self._stopping = self.backend
            self.backend.stop()
            self._set_backend(None)
        self.board.progress("Restarting")
        self._on_save({self.manifest.path})

    async def bundled(self) -> None:
        """Wait for the bundles that are being made."""
        await self.board.until(lambda: not self._apps_unbundled)

    def _on_save(self, paths: set[Path]) -> None:
        forget_bytecode(paths)
        if any(map(self._sources.is_fixture, paths)):
            self.saved_calls.load()
        apps = {app.id for path in paths if (app := self._sources.app_of(path))}
        code = {path for path in paths if not (self._sources.is_fixture(path) or self._sources.app_of(path))}
        if is_manifest := any(path.name in MANIFESTS for path in code):
            self._reload_manifest()
            apps |= {app.id for app in self.manifest.apps}
        self._apps_due |= apps
        self._is_server_due |= bool(code)
        is_unsure = (
            not self._is_generated or self.manifest.source is not None or self._serving.name in self.board["errors"]
        )
        # An App's folder is described in the catalog, so it may be what generating failed on.
        if is_manifest or code & self._contract_files or (code and is_unsure) or (apps and not self._is_generated):
            self._regenerate()
            return
        self._ask_for_what_is_due()
        if code:
            # Some rules read every module. The server does not wait for them.
            self._generating.interrupt()
            self._generating.ask()

    def _reload_manifest(self) -> None:
        # Generating reads it too, and reports what is wrong with it.
        with suppress(WirepactError):
            before, self.manifest = self.manifest, manifest_at(self.manifest.root)
            self._sources.follow(self.manifest)
            self.board.post(name=self.manifest.name)
            for app in before.apps:
                self.board.set_errors(f"{self._building.name} {app.id}")

    def _regenerate(self) -> None:
        self._is_generated = False
        self._is_server_due |= self._serving.is_under_way or self.backend is None
        self._serving.interrupt()
        self._generating.interrupt()
        self._generating.ask()

    def _ask_for_what_is_due(self) -> None:
        if not self._is_generated:
            return
        source = self.manifest.source
        is_only_a_file = isinstance(source, str) and source.endswith(".json") and "://" not in source
        if self._is_server_due and not is_only_a_file:
            self._is_server_due = False
            self._serving.interrupt()
            self._serving.ask()
        if self._apps_due:
            self._apps_unbundled |= self._apps_due
            self._building.ask()

    async def _keep_generating(self) -> None:
        step = self._generating
        while True:
            try:
                async with waiting_job("generate", self.manifest.root, self.board.log) as job:
                    await step.asked()
                    with step.attempt():
                        await job.run(self._on_generated, self._on_checked)
            except WirepactError as error:
                if not step.is_under_way:
                    raise  # No process can be started, which no save will mend.
                self._is_generated = False
                self.board.set_errors(step.name, error.findings)
            step.finish()

    def _on_generated(self, message: Message) -> None:
        was_awaited, self._is_generated, self._folder = not self._is_generated, True, message["folder"]
        self._contract_files = set(map(Path, message["imported"]))
        before, self.catalog = self.catalog, catalog_of_document(message["catalog"], self.manifest.file)
        self.board.set_errors(self._generating.name)
        has_changed = message["has_written"] or self.catalog != before
        if was_awaited or has_changed:
            self.board.post(generation=self.board["generation"] + 1)
            self._post_tools()
            self._generating.tell(f"Generated the files of {counted(len(self.catalog.tools), 'tool')}")
        if has_changed:
            self._is_server_due = True
            self._apps_due |= {app.id for app in self.manifest.apps}
        self._ask_for_what_is_due()

    def _on_checked(self, message: Message) -> None:
        findings, changes = [*map(unpacked, message["findings"])], [*map(unpacked, message["changes"])]
        self.board.post(
            findings=shown(findings, excerpts=False),
            changes=shown(changes, excerpts=False),
            uncompared=message["uncompared"],
        )
        # The terminal hears of violations when they change, and not again on every save.
        serious = [finding for finding in (*findings, *changes) if finding.severity == "violation"]
        if serious and serious != self._reported:
            self.board.show(render(Report(len(self.catalog.tools), serious), "text"))
        self._reported = serious

    def _post_tools(self) -> None:
        named = (tool for tool in (*self.catalog.tools, *self._uncontracted_tools) if isinstance(tool, dict))
        tools: dict[str, Any] = {}
        for tool in named:
            if isinstance(tool.get("name"), str):
                tools.setdefault(tool["name"], tool)
        self.board.post(tools=list(tools.values()))

    async def _keep_serving(self, tasks: TaskGroup) -> None:
        step = self._serving
        while True:
            spare = Backend(self.manifest, self.board.log, self._on_lost)
            tasks.start_soon(spare.live)
            await step.asked()
            try:
                with step.attempt():
                    if spare.is_adopted == (self.manifest.source is not None):
                        await self._replace_backend(spare)
                    else:
                        step.ask()
            except WirepactError as error:
                self.board.set_errors(step.name, error.findings)
            if spare is not self.backend:
                spare.stop()
            step.finish()

    async def _replace_backend(self, backend: Backend) -> None:
        if self._stopping:
            await self._stopping.ended.wait()
        await backend.start(self.manifest)
        if not backend.is_adopted:
            await self._find_uncontracted_tools(backend)
        await checkpoint_if_cancelled()
        if self.backend:
            self.backend.retire()
        self._servers_started += 1
        self._set_backend(backend)
        self.board.set_errors(self._serving.name)
        self.board.set_errors("The server")
        self._serving.tell("Started the server")

    async def _find_uncontracted_tools(self, backend: Backend) -> None:
        """Those added in the SDK's own way, by a server that is moving over one tool at a time."""
        contracted = {tool["name"] for tool in self.catalog.tools}
        listing = await backend.ask(lambda client: client.list_tools())
        self._uncontracted_tools = [
            tool.model_dump(mode="json", by_alias=True, exclude_none=True)
            for tool in listing.tools
            if tool.name not in contracted
        ]
        self._post_tools()

    def _set_backend(self, backend: Backend | None) -> None:
        self.backend = backend
        self.board.post(server=self._servers_started if backend else None)

    def _on_lost(self, backend: Backend, error: WirepactError) -> None:
        if backend is self.backend:
            backend.stop()
            self._set_backend(None)
            self.board.set_errors("The server", error.findings)

    async def _keep_building(self) -> None:
        # Never interrupted: npm may be halfway through an install.
        while True:
            await self._building.asked()
            with self._building.attempt():
                due, self._apps_due = self._apps_due, set()
                for app_id in sorted(due):
                    await self._build(app_id)
            self._building.finish()

    async def _build(self, app_id: str) -> None:
        def on_bundled(_: Message) -> None:
            self._apps_unbundled -= {app_id} - self._apps_due
            self.board.post(bundles=self.board["bundles"] + 1)

        findings: tuple[Finding, ...] = ()
        if app := self.catalog.extras.get("apps", {}).get(app_id):
            try:
                async with waiting_job("app", self.manifest.root, self.board.progress) as job:
                    await job.run(on_bundled, app_id=app_id, folder=self._folder, uri=app["uri"])
                self._building.tell(f"Built the App {app_id}")
            except WirepactError as error:
                findings = error.findings
        self._apps_unbundled -= {app_id} - self._apps_due
        # The App may have been renamed or removed meanwhile, and then no later build would clear its errors.
        if any(app.id == app_id for app in self.manifest.apps):
            self.board.set_errors(f"{self._building.name} {app_id}", findings)
