"""Starting and ending the Jupyter kernels that papermill asks for."""

import os
import threading
from multiprocessing.process import BaseProcess
from typing import Any, ClassVar

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

from .kernel_server import context, serve, start_server


class Kernel(AsyncKernelManager):
    """A kernel of this very Python, whatever others are installed, with one thread."""

    started: ClassVar[list[BaseProcess]] = []
    stopping: ClassVar[threading.Event] = threading.Event()

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        self.provisioner = _FromServer(kernel_spec=self.kernel_spec, parent=self)
        await super().start_kernel(**options)

    @classmethod
    def kill_all(cls) -> None:
        """End the kernels that are running, and any that start until `stopping` is cleared."""
        cls.stopping.set()
        for process in cls.started:
            process.kill()


class _FromServer(LocalProvisioner):
    process: Any

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        start_server()
        file = cmd[cmd.index("-f") + 1]
        self.process = context.Process(target=serve, args=(file, dict(os.environ), os.getpid()))
        self.process.start()
        Kernel.started.append(self.process)
        if Kernel.stopping.is_set():
            Kernel.kill_all()
        return self.connection_info

    async def poll(self) -> int | None:
        return self.process.exitcode if self.process else 0

    async def wait(self) -> int | None:
        code, self.process = await self.poll(), None
        return code

    async def send_signal(self, signum: int) -> None:
        """A kernel is only ever signalled to end it."""
        await self.kill()

    async def kill(self, restart: bool = False) -> None:
        if self.process:
            self.process.kill()
            self.process.join()
