package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
)

const containerOptions = `-e -u -w -f -p -v -l -m -h -H --env --user --workdir --env-file --context --file
	--project-name --profile --volume --mount --name --network --net --platform --entrypoint --publish --label
	--memory --cpus --gpus --hostname --add-host --cap-add --cap-drop --device --pull --restart --security-opt
	--shm-size --tmpfs --ulimit --volumes-from --pid --ipc --index`

const containerTools = "docker podman nerdctl docker-compose podman-compose"

// container is one that the command line starts. Only its mounts reach this machine's files.
type container struct {
	mounts []mount
	bare   bool // it is given no environment
}

type mount struct{ host, inside string }

// enterContainer returns the frame of what docker run runs.
// What exec and Compose run stays remote, since the state of that container is unknown.
func enterContainer(cmd *Command, flags Flags, hostDir string, f frame) frame {
	isRun := cmd.Arg(0).Is("run") || cmd.HasArgs("container", "run")
	if !isRun || strings.HasSuffix(cmd.Program, "compose") {
		return f
	}
	host := &Command{Dir: hostDir}
	box := &container{bare: !flags.Has("--env-file")}
	for _, variable := range flags.Values("-e --env") {
		box.bare = box.bare && variable.Known() && strings.Contains(variable.Text, "=")
	}
	for _, volume := range flags.Values("-v --volume --mount") {
		parts := strings.Split(volume.Text, ":")
		if strings.Contains(volume.Text, "=") {
			values := (&Command{Args: Words(strings.Split(volume.Text, ",")...)}).Settings
			parts = Texts(slices.Concat(values("source"), values("src"), values("target"), values("dst")))
		}
		if len(parts) > 1 && strings.ContainsAny(parts[0], "/.") { // a bare name is a volume
			box.mounts = append(box.mounts, mount{host.Path(Word{Text: parts[0]}), filepath.Clean(parts[1])})
		}
	}
	f.remote = false
	f.container = box
	f.dir = box.onHost(filepath.Clean(flags.Value("-w --workdir")))
	return f
}

// onHost returns this machine's path for an absolute one inside the container, or "".
func (c *container) onHost(path string) string {
	if c == nil {
		return path
	}
	for _, m := range c.mounts {
		if m.host != "" && fsutil.Contains(m.inside, path) {
			return filepath.Join(m.host, path[len(m.inside):])
		}
	}
	return ""
}

// HasNoSecrets reports whether the command runs in a new container that is given no environment.
func (c *Command) HasNoSecrets() bool { return c.container != nil && c.container.bare }
