"""What Stable-Baselines3 asks of a vector environment, for one that is a set of arrays."""

from typing import Any

from gymnasium import Wrapper
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices


class ArrayVecEnv(VecEnv):
    """A subclass adds `reset` and `step_wait`."""

    render_mode = None

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def close(self) -> None:
        """It holds nothing but arrays."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        raise NotImplementedError("the members of a batch are not separate environments")

    def env_is_wrapped(
        self, wrapper_class: type[Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
