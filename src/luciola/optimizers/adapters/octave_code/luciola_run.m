function luciola_run(name, seed, sets_seeds, inputs)
  % Call the optimizer of that name on `inputs`, with nothing left over from an earlier run.
  % If its code sets seeds of its own, `sets_seeds` is true, and those calls are ignored.
  clear -global;
  clear -functions;  % and their persistent variables
  generators = {'rand', 'randn', 'rande', 'randg', 'randp'};  % randi and randperm use rand
  for n = 1:numel(generators)
    builtin(generators{n}, 'state', [seed, n]);
    if sets_seeds
      replace(generators{n}, ['if nargin == 2 && ischar(varargin{1}), return; end; ', ...
                              'varargout = {builtin("', generators{n}, '", varargin{:})};']);
    end
  end

  % There is no screen, and the pipes are no terminal.
  ignored = {'area', 'axes', 'axis', 'bar', 'box', 'boxplot', 'cla', 'clc', 'clf', 'close', ...
             'colorbar', 'colormap', 'contour', 'contourf', 'drawnow', 'errorbar', 'figure', ...
             'fill', 'gca', 'gcf', 'getframe', 'grid', 'histogram', 'hold', 'imagesc', 'legend', ...
             'line', 'loglog', 'mesh', 'meshc', 'more', 'pause', 'plot', 'plot3', 'print', ...
             'quiver', 'saveas', 'savefig', 'scatter', 'scatter3', 'semilogx', 'semilogy', ...
             'set', 'sgtitle', 'shading', 'stairs', 'stem', 'subplot', 'surf', 'surfc', 'text', ...
             'title', 'view', 'waitbar', 'xlabel', 'xlim', 'ylabel', 'ylim', 'zlabel', 'zlim'};
  for n = 1:numel(ignored)
    replace(ignored{n}, 'varargout = cell(1, nargout);');
  end
  replace('rng', 'varargout = cell(1, nargout);');
  for asks = {'input', 'keyboard', 'kbhit', 'menu', 'yes_or_no'}
    replace(asks{1}, ['error("', asks{1}, ' waits for the keyboard; take that call out");']);
  end
  % The real one would capture the points on their way to Luciola.
  replace('evalc', ['varargout = cell(1, max(nargout, 1)); varargout{1} = ""; ', ...
                    '[varargout{2:end}] = evalin("caller", varargin{1});']);

  feval(name, inputs{:});
end

function replace(name, body)
  % Define a function that hides Octave's own, unless the optimizer's folder has one of that name.
  if isempty(stat([name, '.m']))
    eval(['function varargout = ', name, '(varargin)', "\n", body, "\n", 'end']);
  end
end
