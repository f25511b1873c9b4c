import pytest

from vsop.limits import cgroup_limits

V1 = "sys/fs/cgroup/memory"


@pytest.mark.parametrize(
    ("groups", "files", "least"),
    [
        ("0::/\n", {"sys/fs/cgroup/memory.max": "7\n"}, 7),
        ("0::/a.slice/b.service\n", {"sys/fs/cgroup/a.slice/b.service/memory.high": "5\n"}, 5),
        (
            "0::/job/step\n",
            {"sys/fs/cgroup/job/memory.max": "3\n", "sys/fs/cgroup/job/step/memory.max": "max\n"},
            3,
        ),
        ("5:cpu:/x\n4:memory:/slurm/job\n", {f"{V1}/slurm/job/memory.limit_in_bytes": "9\n"}, 9),
        ("4:memory:/docker/1f:2\n", {f"{V1}/memory.limit_in_bytes": "8\n"}, 8),
        ("0::/\n", {"sys/fs/cgroup/memory.max": "max\n"}, None),
    ],
)
def test_the_limit_of_a_container_a_service_or_a_job_is_seen(tmp_path, groups, files, least):
    for name, text in {"proc/self/cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert min(cgroup_limits(str(tmp_path)), default=None) == least
